import { cdnApi, type CdnOrder } from '../api/cdn.ts';
import type { Domain } from '../api/domains.ts';
import { sitesApi } from '../api/sites.ts';
import { listAll } from '../client/paging.ts';
import { awaitedPayment } from '../rules/billing.ts';
import {
  awaitedRecordsOf,
  entryText,
  hasOrderAlready,
  hasStaticRouting,
  ORDER_IS_PLACED,
} from '../rules/cdn.ts';
import { domainIn } from '../rules/domains.ts';
import { offerPrice } from '../rules/offers.ts';
import { action, DELETE, type Fact, type Subject } from './action.ts';
import { domainSubject, recordFacts, whyReadOnly } from './domains.ts';
import { findByIdOrName } from './find.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const orderSubject: Subject<CdnOrder> = {
  noun: 'CDN order',
  key: 'orderId',
  idOf: (order) => order.id,
  nameOf: (order) => order.title,
  describe: (order) => `${order.title} (order ${order.id})`,
  find: (client, reference) =>
    findByIdOrName(
      reference,
      (orderId) => client.call(cdnApi.show, { orderId }),
      () => listAll(client, cdnApi.list, { name: domainIn(reference) ?? reference }),
    ),
  search: async (client, q) => (await client.call(cdnApi.list, { q })).rows,
};

export const OWN_DOMAIN_NEEDED = 'Add a domain of your own first.';

export function whyNoOrder(domain: Domain): string | undefined {
  return (
    whyReadOnly(domain) ?? (domain.cdn.orderId === null ? undefined : hasOrderAlready(domain.name))
  );
}

/** The records that an order waits for, with both variants of routing. */
export function orderFacts({ entries }: Pick<CdnOrder, 'entries'>): Fact[] {
  return entries.flatMap((entry) => {
    const facts = (isStatic: boolean): Fact[] =>
      recordFacts(awaitedRecordsOf({ ...entry, apex: false }, isStatic));
    const others = hasStaticRouting(entry) ? facts(true) : [];
    return [...facts(false), ...others.map((fact) => ({ ...fact, label: `or ${fact.label}` }))];
  });
}

const onOrder = { subject: orderSubject, fields: [], example: {} };

export const resumeOrder = action({
  ...onOrder,
  id: 'cdn.resume',
  label: 'Retry',
  operation: cdnApi.resume,
  command: { name: 'cdn resume', arguments: ['orderId'] },
  offered: ({ status }) => status === 'in_progress' || status === 'action_required',
  success: (entries) => Object.values(entries).map(entryText).join(' '),
});

export const deleteOrder = action({
  ...onOrder,
  id: 'cdn.delete',
  label: 'Delete order',
  operation: cdnApi.delete,
  command: { name: 'cdn delete', arguments: ['orderId'] },
  confirm: ({ title, provider }) => ({
    question: `This takes ${title} off the CDN. ${provider === 'own' ? 'The site goes on answering there.' : 'Point DNS back to the site first, or visitors will get an error.'}`,
    typed: DELETE,
  }),
  success: (_nothing, { title }) => `The CDN order for ${title} has been deleted.`,
});

export const fulfilOrder = action({
  ...onOrder,
  id: 'cdn.fulfil',
  label: 'Fulfil order',
  only: 'staff',
  operation: cdnApi.fulfil,
  command: { name: 'staff cdn fulfil', arguments: ['orderId'] },
  offered: ({ status }) => status === 'pending',
  success: ({ title }) => `The CDN and full-page caching are on for ${title}.`,
});

export const orderAcd = action({
  id: 'cdn.accelerate',
  label: 'Order Accelerated Domains',
  operation: cdnApi.orderFor,
  subject: domainSubject,
  fields: [],
  also: ({ name }) => ({ domain: name }),
  command: { name: 'cdn accelerate', arguments: ['domainId'] },
  example: {},
  blocked: whyNoOrder,
  async consult(client, { domain }) {
    const offer = (await client.call(cdnApi.offers, {})).find(({ key }) => key === 'acd');
    return (
      offer &&
      `${offer.name} for ${String(domain)}: ${offerPrice(offer)}. Staff set it up. Order it?`
    );
  },
  unfinished: awaitedPayment,
  success: () => ORDER_IS_PLACED,
});

export const setCloudflareLock = action({
  id: 'cdn.setLock',
  label: 'Change proxy lock',
  operation: sitesApi.update,
  subject: siteSubject,
  edits: true,
  fields: [
    {
      name: 'cloudflareLock',
      flag: 'lock',
      label: 'Answer only through the proxy',
      kind: 'switch',
    },
  ],
  command: { name: 'cdn set' },
  example: { cloudflareLock: true },
  blocked: whyDeleted,
  success: ({ title, cloudflareLock }) =>
    `The domains of ${title} answer ${cloudflareLock ? 'only through the proxy' : 'anyone'}.`,
});
