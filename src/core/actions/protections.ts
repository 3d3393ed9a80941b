import { wordList } from '../api/inputs.ts';
import {
  protectionsApi,
  type AddressLookup,
  type CountryList,
  type ExemptPath,
  type ProtectionModule,
  type SiteIpBlock,
} from '../api/protections.ts';
import { listAll, type ListOperation } from '../client/paging.ts';
import { rangeIn } from '../rules/addresses.ts';
import { countryCode, countryName, requestPath } from '../rules/block-lists.ts';
import { domainIn } from '../rules/domains.ts';
import { SECURITY_SAVED } from '../rules/security.ts';
import { nameKey } from '../rules/text.ts';
import { action, type Action, type Identified, type Subject } from './action.ts';
import { crowdWarning, RANGE_FIELD } from './blocks.ts';
import { asId } from './find.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

type SitePart = Identified & { readonly environmentId: number };

/** A row of one of a site's lists, which is named by its id or by `nameOf`. */
function sitePart<Row extends SitePart>(
  list: ListOperation<Row>,
  words: Pick<Subject<Row>, 'noun' | 'key' | 'nameOf'>,
  spelled: (typed: string) => string | undefined,
): Subject<Row> {
  return {
    ...words,
    idOf: ({ id }) => id,
    describe: words.nameOf,
    parent: ({ environmentId }) => ({ siteId: environmentId }),
    find: async (client, typed, within) =>
      (await listAll(client, list, within)).filter(
        (row) => row.id === asId(typed) || words.nameOf(row) === spelled(typed),
      ),
  };
}

export const blockIpOnSite = action({
  id: 'protections.blockIp',
  label: 'Block address',
  operation: protectionsApi.blockIp,
  subject: siteSubject,
  fields: [RANGE_FIELD, { name: 'reason', label: 'Reason', kind: 'text', optional: true }],
  fixed: { confirmed: true },
  command: { name: 'security ip-blocks create', arguments: ['ipAddress'] },
  example: { ipAddress: '198.51.100.0/25', reason: 'Posts spam' },
  blocked: whyDeleted,
  warn: (values) => crowdWarning(values, 'this site'),
  success: ({ ipAddress }, site) => `${ipAddress} is blocked from ${site.title}.`,
});

export const unblockIpOnSite = action({
  id: 'protections.unblockIp',
  label: 'Delete block',
  operation: protectionsApi.unblockIp,
  subject: sitePart<SiteIpBlock>(
    protectionsApi.listIps,
    { noun: 'block', key: 'ipBlockId', nameOf: ({ ipAddress }) => ipAddress },
    rangeIn,
  ),
  fields: [],
  also: ({ id }) => ({ blockId: id }),
  command: { name: 'security ip-blocks delete', arguments: ['ipBlockId'] },
  example: {},
  success: (_nothing, { ipAddress }) => `The block of ${ipAddress} has been deleted.`,
});

export const editCountries = action({
  id: 'protections.setCountries',
  label: 'Set countries',
  operation: protectionsApi.setCountries,
  subject: sitePart<CountryList>(
    protectionsApi.listCountries,
    { noun: 'domain', key: 'domainId', nameOf: ({ domain }) => domain },
    domainIn,
  ),
  fields: [
    {
      name: 'mode',
      label: 'Who gets in',
      kind: 'choice',
      choices: [
        { value: 'off', label: 'Everyone' },
        { value: 'block', label: 'All but these' },
        { value: 'allow', label: 'Only these' },
      ],
    },
    {
      name: 'countries',
      label: 'Countries',
      hint: 'Two-letter codes, such as NO SE DK',
      kind: 'list',
      optional: true,
    },
  ],
  edits: true,
  present: ({ countries }) => ({ countries: countries.join(' ') }),
  command: { name: 'security countries set', arguments: ['domainId', 'mode'] },
  example: { mode: 'block', countries: 'AQ' },
  preview: ({ countries }) =>
    wordList(countryCode).safeParse(countries).data?.map(countryName).join(', '),
  success: () => SECURITY_SAVED,
});

export const addExemptPath = action({
  id: 'protections.exemptPath',
  label: 'Exempt a path',
  operation: protectionsApi.exemptPath,
  subject: siteSubject,
  fields: [
    { name: 'path', label: 'Path', hint: 'Such as /wc-api/ or /?wc-api=wc_stripe', kind: 'text' },
  ],
  command: { name: 'security exempt-paths create', arguments: ['path'] },
  example: { path: '/wc-api/' },
  blocked: whyDeleted,
  success: ({ path }) => `${path} is open in spite of the site's block lists.`,
});

export const deleteExemptPath = action({
  id: 'protections.deletePath',
  label: 'End exemption',
  operation: protectionsApi.deletePath,
  subject: sitePart<ExemptPath>(
    protectionsApi.listPaths,
    { noun: 'path', key: 'exemptionId', nameOf: ({ path }) => path },
    (typed) => requestPath.safeParse(typed).data,
  ),
  fields: [],
  command: { name: 'security exempt-paths delete', arguments: ['exemptionId'] },
  example: {},
  success: (_nothing, { path }) => `${path} is no longer exempt.`,
});

export function lookupText({ address, country, domains }: AddressLookup): string {
  const blocked = domains.filter((verdict) => verdict.blocked).length;
  const where =
    blocked === domains.length ? 'on every domain' : `on ${blocked} of ${domains.length} domains`;
  return `${address} (${country ? countryName(country) : 'no known country'}) is ${blocked > 0 ? `blocked ${where}` : 'not blocked'}.`;
}

export const lookUpVisitor = action({
  id: 'protections.lookUp',
  label: 'Look up',
  operation: protectionsApi.lookUp,
  subject: siteSubject,
  fields: [
    { name: 'address', label: "Visitor's IP address", kind: 'text' },
    {
      name: 'path',
      label: 'Path asked for',
      hint: 'To see whether it is exempt',
      kind: 'text',
      optional: true,
    },
  ],
  command: { name: 'security lookup', arguments: ['address'] },
  example: { address: '198.51.100.7' },
  success: lookupText,
  facts: (_client, { domains }) =>
    domains.map(({ domain, detail }) => ({ label: domain, value: detail })),
});

const moduleSubject = sitePart<ProtectionModule>(
  protectionsApi.listModules,
  { noun: 'module', key: 'moduleId', nameOf: ({ module }) => module },
  nameKey,
);

function moduleSwitch(enabled: boolean): Action<ProtectionModule> {
  const word = enabled ? 'on' : 'off';
  return action({
    id: `protections.module.${word}`,
    label: `Turn ${word}`,
    operation: protectionsApi.setModule,
    subject: moduleSubject,
    fields: [],
    fixed: { enabled },
    also: ({ module }) => ({ module }),
    command: { name: `security modules ${word}`, arguments: ['moduleId'] },
    example: {},
    offered: (row) => row.enabled !== enabled,
    success: () => SECURITY_SAVED,
  });
}

export const enableModule = moduleSwitch(true);
export const disableModule = moduleSwitch(false);

export const PROTECTION_ACTIONS = [
  blockIpOnSite,
  unblockIpOnSite,
  editCountries,
  addExemptPath,
  deleteExemptPath,
  lookUpVisitor,
  enableModule,
  disableModule,
];
