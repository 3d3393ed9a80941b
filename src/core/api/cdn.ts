import * as z from 'zod';
import { MOST_CDN_DOMAINS, TOO_MANY_DOMAINS } from '../rules/cdn.ts';
import { domainName } from '../rules/domains.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { id, idList, listInput, oneOf, searchText } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page, plain } from './output.ts';

const status = z.enum(['pending', 'in_progress', 'action_required', 'complete']);
const provider = z.enum(['own', 'cloudflare']);
const product = oneOf(['sbcdn', 'acd']);

const step = z.object({
  status,
  message: z.string(),
  description: z.string(),
  validation: z
    .object({
      record_key: z.string(),
      record_type: z.string(),
      record_value: z.string(),
      addresses: z.array(z.string()).optional().describe('For routing by A and AAAA records'),
    })
    .nullable(),
});

const entry = z.object({
  name: z.string(),
  apex: z.boolean(),
  status: status.describe('`pending`: it waits for staff'),
  enabled: z.boolean(),
  retry_at: z.string().nullable().describe('When the server next checks by itself'),
  steps: z.object({ ownership: step, ssl: step, routing: step, extra: step }),
  domainId: z.int(),
  environmentId: z.int(),
  boltId: z.int(),
});

const order = z.object({
  id: z.int(),
  title: z.string(),
  type: product,
  provider,
  status,
  success: z.boolean(),
  message: z.string(),
  entries: z.array(entry),
  usedBytes: z.number().describe('What our edge has sent for these domains this month'),
  includedBytes: z.number(),
  customerId: z.int(),
  customerName: z.string(),
  checkoutId: z.int().nullable().describe('The invoice that it waits for'),
  checkoutLapsed: z.boolean().describe('Paying that invoice issues a new one'),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

const offer = z.object({
  key: product,
  name: z.string(),
  description: z.string(),
  provider,
  price: z.int().describe('Cents a month'),
  currency: z.string(),
  includedBytes: z.number(),
});

const edgeCall = z.object({
  id: z.int(),
  method: z.string(),
  path: z.string(),
  request: z.string().nullable(),
  httpStatus: z.int().nullable().describe('Null if there was no answer'),
  error: z.string().nullable(),
  createdAt: z.string(),
});

export type CdnOrder = z.output<typeof order>;
export type CdnEntry = z.output<typeof entry>;
export type CdnStep = z.output<typeof step>;
export type CdnOffer = z.output<typeof offer>;
export type CdnProvider = CdnOrder['provider'];
export type EdgeCall = z.output<typeof edgeCall>;

const orderResource = {
  type: 'cdn-orders',
  schema: order,
  relations: {
    customer: { type: 'customers', members: { id: 'customerId', name: 'customerName' } },
  },
};
const statusMap = plain(z.record(z.string(), entry));
const ORDERS = 'provisioning/bolt-cdn/orders';
const input = z.object({ orderId: id });
const read = { method: 'GET', danger: 'read', topics: ['domains'] } as const;
const change = {
  method: 'POST',
  danger: 'change',
  topics: ['domains', 'certificates', 'sites'],
} as const;
const placing = {
  ...change,
  access: { for: 'caller' },
  output: one(orderResource),
  status: 201,
} as const;
const reading = { ...read, access: { for: 'order', needs: 'site.read' }, input } as const;
const advancing = {
  ...change,
  access: { for: 'order', needs: 'domain.manage' },
  input,
  output: statusMap,
} as const;

export const cdnApi = {
  offers: operation({
    ...read,
    id: 'cdn.offers',
    summary: 'List the CDN products that can be ordered',
    path: 'provisioning/offers',
    access: { for: 'caller' },
    input: z.object({}),
    output: plain(z.array(offer)),
    topics: ['catalogue'],
  }),
  list: operation({
    ...read,
    id: 'cdn.list',
    summary: 'List CDN orders: those that wait for staff, and then the newest',
    path: ORDERS,
    access: { for: 'caller' },
    input: listInput.extend({
      siteId: id.optional(),
      name: searchText.optional().describe('An exact domain'),
    }),
    output: page(orderResource),
  }),
  show: operation({
    ...reading,
    id: 'cdn.show',
    summary: 'Show a CDN order',
    path: `${ORDERS}/{orderId}`,
    output: one(orderResource),
  }),
  status: operation({
    ...reading,
    id: 'cdn.status',
    summary: 'Show how far each domain of a CDN order is',
    path: `${ORDERS}/{orderId}/status`,
    output: statusMap,
  }),
  create: operation({
    ...placing,
    id: 'cdn.create',
    summary: `Order the CDN for up to ${MOST_CDN_DOMAINS} domains of one customer`,
    path: ORDERS,
    input: z.object({
      customerId: id.optional().describe('Whose domains they must be'),
      domainIds: idList.refine((ids) => new Set(ids).size <= MOST_CDN_DOMAINS, TOO_MANY_DOMAINS),
      requestKey: z
        .string()
        .max(100)
        .optional()
        .describe('A repeat with the same key orders nothing'),
    }),
  }),
  orderFor: operation({
    ...placing,
    id: 'cdn.orderFor',
    summary: 'Order Accelerated Domains, or the CDN, for a domain and its www',
    path: 'provisioning/cdn-order',
    input: z.object({ type: product.default('acd'), domain: domainName }),
  }),
  fulfil: operation({
    ...advancing,
    id: 'cdn.fulfil',
    summary: 'Fulfil an Accelerated Domains order: switch on the CDN and full-page caching',
    path: `${ORDERS}/{orderId}/fulfil`,
    access: { for: 'order', needs: 'staff' },
    output: one(orderResource),
  }),
  resume: operation({
    ...advancing,
    id: 'cdn.resume',
    summary: 'Check a CDN order now, and try again what has failed',
    path: `${ORDERS}/{orderId}/resume`,
  }),
  nextStep: operation({
    ...advancing,
    id: 'cdn.nextStep',
    summary: 'Check the step that each domain is at',
    path: `${ORDERS}/{orderId}/next-step`,
  }),
  verifyOwnership: operation({
    ...advancing,
    id: 'cdn.verifyOwnership',
    summary: 'Check the ownership step',
    path: `${ORDERS}/{orderId}/verify-ownership`,
  }),
  verifySsl: operation({
    ...advancing,
    id: 'cdn.verifySsl',
    summary: 'Check the steps as far as SSL',
    path: `${ORDERS}/{orderId}/verify-ssl`,
  }),
  verifyRouting: operation({
    ...advancing,
    id: 'cdn.verifyRouting',
    summary: 'Check the steps as far as routing',
    path: `${ORDERS}/{orderId}/verify-routing`,
  }),
  delete: operation({
    ...advancing,
    id: 'cdn.delete',
    summary: 'Delete a CDN order, and take its domains off the CDN',
    method: 'DELETE',
    path: `${ORDERS}/{orderId}`,
    output: nothing,
    danger: 'destroy',
  }),
  edgeLog: operation({
    ...read,
    id: 'cdn.edgeLog',
    summary: 'List the calls that were made to Cloudflare, newest first',
    path: 'provisioning/cloudflare/logs',
    access: { for: 'staff' },
    input: listInput,
    output: page({ type: 'edge-calls', schema: edgeCall }),
  }),
};
