import { revokeToken } from '../actions/tokens.ts';
import type { Token } from '../api/tokens.ts';
import { formatDate, formatDateTime, timeRemaining } from '../rules/dates.ts';
import type { View } from './view.ts';

function expiryText({ expiresAt }: Token): string {
  const left = timeRemaining(expiresAt, Date.now());
  // "never" is that label's word for more than two weeks; a token does expire.
  return left === 'never' ? formatDate(expiresAt) : `${formatDate(expiresAt)} (${left})`;
}

export const tokensView: View<Token> = {
  title: 'API tokens',
  purpose: 'A token lets a script or CI job act for you without your password.',
  empty: 'No tokens yet.',
  columns: [
    { label: 'Name', text: (token) => token.name },
    { label: 'Access', text: (token) => (token.readOnly ? 'read-only' : 'read and write') },
    { label: 'Limited to', text: (token) => token.limitedTo ?? 'no limit' },
    { label: 'Expires', text: expiryText, dim: true },
    {
      label: 'Last used (UTC)',
      text: (token) => (token.lastUsedAt ? formatDateTime(token.lastUsedAt) : 'never'),
      dim: true,
      minor: true,
    },
  ],
  actions: [revokeToken],
};
