import { DEFAULT_TOKEN_DAYS, tokensApi, type Token } from '../api/tokens.ts';
import { listAll } from '../client/paging.ts';
import { nameKey } from '../rules/text.ts';
import { action, type Subject } from './action.ts';
import { asId } from './find.ts';
import { boltSubject, siteSubject } from './subjects.ts';

export const tokenSubject: Subject<Token> = {
  noun: 'token',
  key: 'tokenId',
  idOf: (token) => token.id,
  nameOf: (token) => token.name,
  describe: (token) => token.name,
  async find(client, reference) {
    const tokens = await listAll(client, tokensApi.list, {});
    const byId = tokens.filter((token) => token.id === asId(reference));
    return byId.length > 0
      ? byId
      : tokens.filter(({ name }) => nameKey(name) === nameKey(reference));
  },
  search: async (client, q) => (await client.call(tokensApi.list, { q })).rows,
};

export const createToken = action({
  id: 'tokens.create',
  label: 'Create token',
  operation: tokensApi.create,
  fields: [
    { name: 'name', label: 'Token name', kind: 'text' },
    {
      name: 'days',
      label: 'Days until it expires',
      kind: 'text',
      initial: `${DEFAULT_TOKEN_DAYS}`,
    },
    { name: 'readOnly', label: 'Read-only', kind: 'switch' },
    {
      name: 'boltId',
      label: 'Limit to a Bolt',
      kind: 'pick',
      subject: boltSubject,
      optional: true,
    },
    {
      name: 'siteId',
      label: 'Limit to a site',
      kind: 'pick',
      subject: siteSubject,
      optional: true,
    },
  ],
  command: { name: 'tokens create', arguments: ['name'] },
  example: { name: 'deploy', days: '30' },
  success: (token) => `The token ${token.name} has been created.`,
  facts: (_client, { token }) => [{ key: 'token', label: 'Token', value: token, once: true }],
});

export const revokeToken = action({
  id: 'tokens.revoke',
  label: 'Revoke token',
  operation: tokensApi.revoke,
  subject: tokenSubject,
  fields: [],
  command: { name: 'tokens revoke', arguments: ['tokenId'] },
  example: {},
  confirm: (token) => ({
    question: `Whatever uses ${token.name} loses access at once. Revoke it?`,
  }),
  success: (_nothing, token) => `The token ${token.name} has been revoked.`,
});
