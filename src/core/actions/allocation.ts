import { allocationApi, type Allocation, type Shares } from '../api/allocation.ts';
import { listAll } from '../client/paging.ts';
import { countOf } from '../rules/text.ts';
import { formatLimit } from '../rules/units.ts';
import { action, type Field, type Subject } from './action.ts';
import { boltSubject } from './subjects.ts';
import { customerSubject } from './users.ts';

const allocationSubject: Subject<Allocation> = {
  noun: 'Bolt',
  key: 'boltId',
  idOf: ({ id }) => id,
  nameOf: ({ boltName }) => boltName,
  describe: ({ boltName, planName }) => `${boltName} (${planName})`,
  async find(client, name, within) {
    const shares = (await boltSubject.find(client, name, within)).map(async (bolt) =>
      (
        await listAll(client, allocationApi.list, { customerId: bolt.customerId, q: bolt.name })
      ).filter(({ id }) => id === bolt.id),
    );
    return (await Promise.all(shares)).flat();
  },
};

export const SHARE_LABELS: Record<keyof Shares, string> = {
  sites: 'Sites',
  storage: 'Storage in GB',
  requests: 'Dynamic requests a month',
};

export const SHARE_NAMES = Object.keys(SHARE_LABELS) as (keyof Shares)[];

const FIELDS = SHARE_NAMES.map((name): Field<keyof Shares> => ({
  name,
  label: SHARE_LABELS[name],
  kind: 'text',
  optional: true,
}));

export function sharesText({ sites, storage, requests }: Shares): string {
  return `${countOf(sites, 'site')}, ${storage} GB and ${formatLimit(requests)} dynamic requests`;
}

export const allocate = action({
  id: 'allocation.allocate',
  label: 'Change share',
  operation: allocationApi.allocate,
  subject: allocationSubject,
  edits: true,
  fields: FIELDS,
  command: { name: 'billing allocation set', arguments: ['boltId'] },
  example: { sites: '2', storage: '10' },
  success: (shares) => `${shares.boltName} has ${sharesText(shares)} beyond its plan.`,
});

export const grantBucket = action({
  id: 'allocation.grant',
  label: 'Set resource bucket',
  only: 'staff',
  operation: allocationApi.grant,
  subject: customerSubject,
  edits: true,
  present: ({ bucket }) => bucket ?? {},
  fields: FIELDS,
  command: { name: 'staff customers bucket', arguments: ['customerId'] },
  example: { sites: '10', storage: '100' },
  preview: () => 'The customer shares it out over their Bolts. With 0 in every field, it is gone.',
  success: ({ granted }, { name }) => `The bucket of ${name} holds ${sharesText(granted)}.`,
});
