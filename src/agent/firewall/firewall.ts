import type { SiteSpec } from '../../host/specs.ts';
import { remedyText } from '../checks/check.ts';
import { findFirewall } from '../checks/firewall.ts';
import { receiveLines } from '../logs/receive-lines.ts';
import type { Machine } from '../machine.ts';
import type { Daemon } from '../processes/daemon.ts';
import { logSockets } from '../relays.ts';
import type { Spool } from '../spool.ts';
import { firewallDaemon } from './daemon.ts';
import { FlaggedRequests, parseFlagged } from './flagged.ts';
import { readRuleSet } from './rule-set.ts';
import { ruleMessages } from './rules.ts';

export function usesFirewall({ domains }: SiteSpec): boolean {
  return domains.some(({ firewall }) => firewall);
}

/** Blocking includes logging, so that a domain can be opened while the firewall is down. */
function modesOf(spec?: SiteSpec): string[] {
  return (spec?.domains ?? []).flatMap(({ name, firewall }) =>
    firewall ? [`${name} log`, `${name} ${firewall.mode}`] : [],
  );
}

/** Runs the firewall while any of `sites` has it on, and collects what it flags. */
export class Firewall {
  readonly daemon: Daemon;
  readonly flagged: FlaggedRequests;
  private messages?: Map<number, string>;
  private stopReceiving?: () => Promise<void>;

  constructor(
    private readonly machine: Machine,
    spool: Spool,
    sites: () => SiteSpec[],
  ) {
    this.daemon = firewallDaemon(machine, () => sites().some(usesFirewall));
    this.flagged = new FlaggedRequests(machine, spool);
  }

  async open(): Promise<void> {
    await this.flagged
      .load()
      .catch((error: unknown) =>
        this.machine.log.error('The last firewall events are lost', error),
      );
    this.stopReceiving = await receiveLines(logSockets(this.machine, 'firewall').agent, (line) => {
      const request = parseFlagged(line, (rule) => this.messageOf(rule));
      if (request) this.flagged.add(request);
    });
  }

  async close(): Promise<void> {
    await this.stopReceiving?.();
    await this.flagged.save().catch(() => undefined);
  }

  /** Before the edge sends it a domain's visitors. A site's other changes do not depend on it. */
  async prepareFor(spec: SiteSpec, previous?: SiteSpec): Promise<void> {
    const had = modesOf(previous);
    if (modesOf(spec).every((mode) => had.includes(mode))) return;
    const lack = this.lack();
    if (lack) throw new Error(lack);
    // What kept it from starting may just have been mended, so the pause between tries is skipped.
    await (this.daemon.isFailing
      ? this.daemon.restart()
      : this.daemon.use(() => Promise.resolve()));
  }

  problem(): string | null {
    if (this.daemon.isRunning) return null;
    const failing =
      "The firewall has stopped and does not start. The server's operator must run `panel doctor`.";
    return this.lack() ?? (this.daemon.isFailing ? failing : null);
  }

  private lack(): string | undefined {
    const found = findFirewall(this.machine.settings);
    return typeof found === 'string' ? undefined : remedyText(found);
  }

  /** A rule that is not known yet has come with an upgrade. */
  private messageOf(rule: number): string {
    if (!this.messages?.has(rule)) {
      const known = ruleMessages(readRuleSet(this.machine.settings.firewallRules));
      this.messages = new Map([...(this.messages ?? []), [rule, `Rule ${rule}`], ...known]);
    }
    return this.messages.get(rule) ?? '';
  }
}
