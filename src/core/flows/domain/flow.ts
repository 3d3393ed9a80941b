import { orderSubject } from '../../actions/cdn.ts';
import { domainSubject } from '../../actions/domains.ts';
import { findById } from '../../actions/find.ts';
import { cdnApi } from '../../api/cdn.ts';
import { certificatesApi, type Certificate } from '../../api/certificates.ts';
import { domainsApi } from '../../api/domains.ts';
import type { Client } from '../../client/client.ts';
import { checkRouting } from '../../client/dns.ts';
import { listAll } from '../../client/paging.ts';
import { hasFailed } from '../../rules/certificates.ts';
import { SECOND } from '../../rules/dates.ts';
import { covers } from '../../rules/domains.ts';
import type { EffectContext, Flow } from '../flow.ts';
import {
  domainDraft,
  type DomainEffect,
  type DomainEvent,
  type DomainWizardState as State,
} from './state.ts';
import { domainTransition } from './transition.ts';

type Effect = (state: State, context: EffectContext<DomainEvent>) => Promise<DomainEvent>;

const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 5 * SECOND;

async function findCertificate(
  client: Client,
  id: number | undefined,
): Promise<Certificate | undefined> {
  return (
    await findById(`${id}`, (certificateId) => client.call(certificatesApi.show, { certificateId }))
  )[0];
}

/** Reads again what a draft refers to, and steps back to before anything that has been deleted. */
const resume: Effect = async ({ step, siteId, name, www, domainId, certificateId }, { client }) => {
  if (step === 'domain_needed') return { type: 'resumed', found: {} };
  const preview = await client.call(domainsApi.preview, { siteId, name, www });
  if (domainId && (await domainSubject.find(client, `${domainId}`, {})).length === 0) {
    return {
      type: 'resumed',
      found: { step: 'domain_needed', domainId: undefined, certificateId: undefined },
    };
  }
  const certificate = await findCertificate(client, certificateId);
  const lost = certificateId &&
    !certificate && { step: 'select_certificate_needed' as const, certificateId: undefined };
  return { type: 'resumed', found: { preview, certificate, ...lost } };
};

const preview: Effect = async ({ siteId, name, www }, { client }) => ({
  type: 'previewed',
  preview: await client.call(domainsApi.preview, { siteId, name, www }),
});

const checkDns: Effect = async ({ preview }, { client }) => ({
  type: 'checked',
  rows: preview
    ? await Promise.all(preview.names.map((name) => checkRouting(client, name, preview)))
    : [],
});

const create: Effect = async ({ siteId, name, www, key }, { client }) => {
  const { data, pending } = await client.send(domainsApi.create, {
    siteId,
    name,
    www,
    requestKey: key,
  });
  return { type: 'created', domainId: data.id, pending };
};

const list: Effect = async ({ siteId, domainId = 0 }, { client }) => {
  const [all, offers, products] = await Promise.all([
    listAll(client, domainsApi.certificates, { siteId, domainId }),
    client.call(certificatesApi.offers, {}),
    client.call(cdnApi.offers, {}),
  ]);
  return {
    type: 'listed',
    certificates: all.filter((certificate) => !hasFailed(certificate)),
    offers: [...offers, ...products.map((product) => ({ ...product, unavailable: null }))],
  };
};

const link: Effect = async ({ siteId, preview, certificate }, { client }) => {
  const { id: certificateId = 0, names = [] } = certificate ?? {};
  for (const name of preview?.names.filter((candidate) => covers(names, candidate)) ?? []) {
    const [domain] = await domainSubject.find(client, name, { siteId });
    if (domain) await client.call(domainsApi.link, { siteId, domainId: domain.id, certificateId });
  }
  return {
    type: 'linked',
    certificate: await client.call(certificatesApi.show, { certificateId }),
  };
};

const order: Effect = async ({ domainId = 0, name, offer }, { client }) => {
  if (offer && 'provider' in offer) {
    const [placed] = await orderSubject.find(client, name, {});
    return {
      type: 'cdnOrdered',
      cdnOrder: placed ?? (await client.call(cdnApi.orderFor, { type: offer.key, domain: name })),
    };
  }
  const { type = 'LETS_ENCRYPT', isWildcard } = offer ?? {};
  return {
    type: 'ordered',
    certificate: await client.call(certificatesApi.order, { domainId, type, isWildcard }),
  };
};

const reorder: Effect = async ({ certificateId = 0 }, { client }) => ({
  type: 'ordered',
  certificate: await client.call(certificatesApi.renew, { certificateId }),
});

const watch: Effect = async ({ certificateId = 0 }, { client, clock, signal, emit }) => {
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    const certificate = await client.call(certificatesApi.show, { certificateId });
    const progress = { type: 'progress', certificate } as const;
    if (certificate.status === 'ACTIVE' || hasFailed(certificate)) return progress;
    emit(progress);
    await clock.sleep(pause, signal);
    if (signal.aborted) return progress;
  }
};

const completeChallenge: Effect = async ({ certificateId = 0 }, { client }) => ({
  type: 'challengeSent',
  certificate: await client.call(certificatesApi.completeDnsChallenge, { certificateId }),
});

/** Each site has its own add-domain wizard, and so its own draft. */
export function domainFlow(siteId: number): Flow<State, DomainEvent, DomainEffect> {
  const restore = (draft: unknown): State | undefined => {
    const saved = domainDraft.safeParse(draft).data;
    return saved && { ...saved, siteId, busy: 'resume', errors: {}, rows: [] };
  };
  return {
    id: `domain-${siteId}`,
    start: (key) => restore({ key, siteId, step: 'domain_needed' }) as State,
    restore,
    // Once a certificate is chosen or SSL skipped there is nothing left to resume.
    toDraft: (state) => (state.step === 'creation_complete' ? undefined : domainDraft.parse(state)),
    opened: { type: 'opened' },
    failed: (error) => ({ type: 'failed', error }),
    transition: domainTransition,
    effects: {
      resume,
      preview,
      checkDns,
      create,
      list,
      link,
      order,
      reorder,
      watch,
      completeChallenge,
    },
    async withdraw({ step, certificateId }, client) {
      const ordered =
        step === 'verification_needed' && (await findCertificate(client, certificateId));
      if (ordered && !ordered.expiresAt)
        await client.call(certificatesApi.delete, { certificateId: ordered.id });
    },
    kept: ({ domainId, name }) => (domainId === undefined ? undefined : `The domain ${name}`),
  };
}
