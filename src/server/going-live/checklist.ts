import type { Domain } from '../../core/api/domains.ts';
import type { Checklist, ChecklistStep } from '../../core/api/going-live.ts';
import { printable } from '../../core/rules/text.ts';
import { certificateStatusOf } from '../../core/views/status.ts';
import { pendingReason } from '../desired/changes.ts';
import { pointsHere, recordMismatch, strayIpv6 } from '../domains/dns.ts';
import { presentDomains } from '../domains/present.ts';
import { primaryDomain, primaryUrl } from '../domains/primary.ts';
import { selectDomains } from '../domains/queries.ts';
import { redirectSettingsOf } from '../domains/redirects.ts';
import type { Call } from '../http/handler.ts';
import { liveAgent } from '../sites/live.ts';
import { internalUrl } from '../sites/queries.ts';

type Finding = Omit<ChecklistStep, 'name'>;

const done = (detail: string): Finding => ({ isDone: true, detail });
const open = (detail: string): Finding => ({ isDone: false, detail });
const NO_DOMAIN = open('Add a domain first.');

async function preview(call: Call<'site'>): Promise<Finding> {
  const { target: site, settings } = call;
  const address = internalUrl(settings, site, 'http');
  try {
    const { status, isEmpty, elsewhere } = await (
      await liveAgent(call, site)
    ).call('visitSite', { siteId: site.id });
    if (elsewhere)
      return open(
        `${address} redirects to ${printable(elsewhere)}, which this site does not serve to visitors directly.`,
      );
    if (isEmpty) return open('The site has no pages yet.');
    if (status === null) return open(`${address} gives no answer. See the PHP log.`);
    return status < 300
      ? done(`${address} answers. Look through its pages.`)
      : open(`${address} answers with status ${status}. See the PHP log.`);
  } catch (error) {
    return open(`The site's server is not available. ${pendingReason(error)}`);
  }
}

/** The CDN's order has seen to both the certificate and DNS. */
function isOnCdn({ cdn }: Domain): boolean {
  return cdn.enabled && cdn.orderStatus === 'complete';
}

function certificateFault(domain: Domain): string | undefined {
  const {
    name,
    certificates: [linked],
  } = domain;
  if (isOnCdn(domain)) return undefined;
  if (!linked) return `${name} has no certificate.`;
  if (linked.type === 'SELF_SIGNED')
    return `The certificate of ${name} is self-signed, so browsers warn of it.`;
  return linked.status === 'ACTIVE'
    ? undefined
    : `The certificate of ${name} is ${certificateStatusOf(linked.status).word}.`;
}

async function dnsFault(call: Call<'site'>, domain: Domain): Promise<string | undefined> {
  const { ip, ipv6 } = call.target;
  if (isOnCdn(domain) || (await pointsHere(call, domain.name, call.target))) return undefined;
  const mismatch = await recordMismatch(
    call,
    ip ? 'A' : 'AAAA',
    domain.name,
    ip ?? ipv6 ?? "the server's address",
  );
  return (
    mismatch ??
    (await strayIpv6(call, domain.name)) ??
    `${domain.name} also points to another server.`
  );
}

function verdict(faults: readonly (string | undefined)[], otherwise: string): Finding {
  const found = faults.filter(Boolean);
  return found.length > 0 ? open(found.join(' ')) : done(otherwise);
}

function domainFinding(
  { target: site, settings }: Call<'site'>,
  main: Domain | undefined,
  names: string,
): Finding {
  if (!main) return open('The site has no domain of its own.');
  if (site.cms === null) return done(`The site has ${names}.`);
  const url = primaryUrl(settings, site);
  const still = `WordPress's address is still ${url}.`;
  if (!main.isPrimary)
    return open(`${still} Make ${main.name} the primary domain, best once it has its certificate.`);
  const isKeptOnHttp = redirectSettingsOf(site).forceDomain?.https === false;
  return url.startsWith('http:') && main.certificates.length > 0 && !isKeptOnHttp
    ? open(`${still} Make ${main.name} the primary domain again, now that it has a certificate.`)
    : done(`WordPress's address is ${url}.`);
}

/** The domain that visitors are sent to, or else the primary or the first, and then its twin with or without www. */
async function mainDomains(call: Call<'site'>): Promise<Domain[]> {
  const own = await selectDomains(call.db)
    .where('site_id', '=', call.target.id)
    .where('is_internal', '=', 0)
    .orderBy('domains.id')
    .execute();
  const wanted = [
    redirectSettingsOf(call.target).forceDomain?.domain,
    primaryDomain(call.settings, call.target),
  ];
  const main = wanted.flatMap((name) => own.filter((domain) => domain.name === name))[0] ?? own[0];
  if (!main) return [];
  return presentDomains(call, [
    main,
    ...own.filter(({ name }) => name === `www.${main.name}` || `www.${name}` === main.name),
  ]);
}

export async function checklistOf(call: Call<'site'>): Promise<Checklist> {
  const domains = await mainDomains(call);
  const [[main], names] = [domains, domains.map(({ name }) => name).join(' and ')];
  const [seen, dnsFaults] = await Promise.all([
    preview(call),
    Promise.all(domains.map((domain) => dnsFault(call, domain))),
  ]);
  return {
    domain: main ? { id: main.id, name: main.name } : null,
    steps: [
      { name: 'preview', ...seen },
      {
        name: 'domain',
        ...domainFinding(call, main, names),
      },
      {
        name: 'certificate',
        ...(main
          ? verdict(domains.map(certificateFault), `HTTPS is ready for ${names}.`)
          : NO_DOMAIN),
      },
      { name: 'dns', ...(main ? verdict(dnsFaults, `DNS leads here for ${names}.`) : NO_DOMAIN) },
    ],
  };
}
