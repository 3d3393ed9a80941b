import { domainRouting, recordFacts } from '../../src/core/actions/domains.ts';
import { certificatesApi, type Certificate } from '../../src/core/api/certificates.ts';
import { domainsApi, type Domain } from '../../src/core/api/domains.ts';
import { challengeRecords } from '../../src/core/rules/certificates.ts';
import { certificatesView } from '../../src/core/views/certificates.ts';
import { domainColumns, domainsView } from '../../src/core/views/domains.ts';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { startCdnWizard } from '../wizards/CdnWizard.tsx';
import { startDomainWizard } from '../wizards/DomainWizard.tsx';
import { payKeys } from './moves.ts';

export function certificateScreen(certificate: Certificate): Screen {
  return detailScreen<Certificate>({
    view: certificatesView,
    row: certificate,
    load: (client) => client.call(certificatesApi.show, { certificateId: certificate.id }),
    more: (row) => recordFacts(challengeRecords(row)),
    keys: payKeys,
  });
}

export function certificatesScreen(siteId?: number): Screen {
  return listScreen<Certificate>({
    view: certificatesView,
    operation: certificatesApi.list,
    within: { siteId },
    enter: certificateScreen,
    keys: payKeys,
  });
}

function testDns(shell: Shell, domain: Domain): void {
  shell.say({ text: `Asking DNS about ${domain.name}…`, tone: 'neutral' });
  domainRouting(shell.client, domain).then(
    ({ isActive, message }) =>
      shell.say({
        text: message,
        tone: isActive ? 'good' : 'bad',
        command: `panel domains check ${domain.name}`,
      }),
    (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
  );
}

function domainKeys(shell: Shell, domain: Domain): Binding[] {
  const within = { siteId: domain.environmentId, domainId: domain.id };
  const certificates = {
    view: certificatesView,
    operation: domainsApi.certificates,
    within,
    enter: certificateScreen,
    keys: payKeys,
  };
  return [
    { keys: ['t'], label: 'test DNS', run: () => testDns(shell, domain) },
    ...(domain.readonly
      ? []
      : [{ keys: ['w'], label: 'CDN', run: () => startCdnWizard(shell, domain.id) }]),
    {
      keys: ['C'],
      label: 'certificates',
      run: () => shell.open(listScreen<Certificate>(certificates)),
    },
  ];
}

export function domainScreen(domain: Domain): Screen {
  return detailScreen({
    view: domainsView,
    row: domain,
    load: (client) =>
      client.call(domainsApi.show, { siteId: domain.environmentId, domainId: domain.id }),
    keys: domainKeys,
  });
}

const { name, site, certificate, cdn, primary } = domainColumns;
const OF_ONE_SITE = [name, certificate, cdn, primary] as const;
const OF_ALL_SITES = [
  name,
  site,
  certificate,
  { ...cdn, minor: true },
  { ...primary, minor: true },
] as const;

export function domainsScreen(siteId?: number): Screen {
  const create = (shell: Shell) => () =>
    siteId
      ? startDomainWizard(shell, siteId)
      : shell.say({
          text: 'A domain is added to a site: press D on one under :sites, and then n.',
          tone: 'neutral',
        });
  return listScreen({
    view: { ...domainsView, columns: siteId ? OF_ONE_SITE : OF_ALL_SITES },
    operation: domainsApi.list,
    within: { siteId },
    create,
    enter: domainScreen,
    keys: domainKeys,
  });
}
