import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '../../core/rules/dates.ts';
import { HOUR_LENGTH } from '../../core/rules/figures.ts';
import { FIREWALL_LIMITS } from '../../core/rules/firewall.ts';
import { firewallEvent, type FirewallBatch, type FlaggedRequest } from '../../host/firewall.ts';
import { Batches } from '../batches.ts';
import type { Machine } from '../machine.ts';
import type { Spool } from '../spool.ts';

/** Of one batch. Further requests are only counted. */
const MOST_LISTED = { ofSite: 50, sites: 100 };

const LINE = /^\S+_(\d+) (\d{1,10}) (\S+) (log|block) (\S+) (\S+) (\S*) \/_([\d_]+)$/;

function pathOf(encoded: string): Pick<FlaggedRequest, 'path' | 'isExactPath'> {
  const sent = Buffer.from(encoded, 'base64').toString('latin1');
  const path = sent
    .replace(/[^!-~]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`)
    .slice(0, FIREWALL_LIMITS.pathLength);
  return { path, isExactPath: path === sent && path !== '' };
}

/** Reads a line of the edge's record, which holds no query, header or body. */
export function parseFlagged(
  line: string,
  messageOf: (rule: number) => string,
): FlaggedRequest | undefined {
  const [, site, time, domain = '', mode, address = '', method = '', path = '', ids] =
    LINE.exec(line) ?? [];
  if (!ids) return undefined;
  const rules = [...new Set(ids.split('_').map(Number))];
  return {
    siteId: Number(site),
    domain,
    at: new Date(Number(time) * SECOND).toISOString(),
    blocked: mode === 'block',
    rules: rules.map((id) => ({ id, message: messageOf(id) })),
    address,
    method,
    ...pathOf(path),
    count: 1,
  };
}

function isAlike(a: FlaggedRequest, b: FlaggedRequest): boolean {
  const same = (['path', 'address', 'domain', 'method', 'blocked'] as const).every(
    (member) => a[member] === b[member],
  );
  return same && isDeepStrictEqual(a.rules, b.rules);
}

/** The requests that the firewall has flagged since the last batch. */
export class FlaggedRequests extends Batches<FirewallBatch> {
  constructor(machine: Pick<Machine, 'layout'>, spool: Spool) {
    super(join(machine.layout.state, 'flagged.json'), spool, firewallEvent, () => ({
      kind: 'firewall',
      key: randomUUID(),
      counts: {},
      requests: {},
    }));
  }

  add(request: FlaggedRequest): void {
    const { siteId, domain, at, blocked } = request;
    const { counts, requests } = this.changing();
    const key = `${siteId} ${domain} ${at.slice(0, HOUR_LENGTH)}`;
    (counts[key] ??= { blocked: 0, logged: 0 })[blocked ? 'blocked' : 'logged'] += 1;

    if (!requests[siteId] && Object.keys(requests).length >= MOST_LISTED.sites) return;
    const listed = (requests[siteId] ??= []);
    const earlier = listed.find((other) => isAlike(other, request));
    if (earlier) earlier.count += 1;
    else if (listed.length < MOST_LISTED.ofSite) listed.push(request);
  }
}
