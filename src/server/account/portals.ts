import { createHmac } from 'node:crypto';
import { accountApi } from '../../core/api/account.ts';
import type { UserInfo } from '../../core/api/auth.ts';
import { conflict } from '../../core/api/errors.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import type { RowOf } from '../db/schema.ts';
import type { Handlers } from '../http/handler.ts';
import type { Services } from '../services.ts';

const CANNY = 'https://canny.io/api/redirects/sso';

/** What the chat widget needs. Staff are given none. */
export function chatOf({ settings }: Services, { id, role }: RowOf<'users'>): UserInfo['chat'] {
  const {
    chatwootUrl: url,
    chatwootWebsiteToken: websiteToken,
    chatwootIdentityToken: key,
  } = settings;
  if (!url || !websiteToken || !key || role !== 'customer') return null;
  return {
    url: new URL(url).origin,
    websiteToken,
    userHash: createHmac('sha256', key).update(`${id}`).digest('hex'),
  };
}

export const feedbackSignIn: Handlers<typeof accountApi>['feedbackSignIn'] = (
  input,
  { settings, caller, clock },
) => {
  if (!settings.cannyKey) throw conflict('The provider has no feedback portal.');
  const { id, email, name } = caller.actor;
  const exp = Math.floor((clock.now() + 10 * MINUTE) / SECOND);
  const signed = [
    { alg: 'HS256', typ: 'JWT' },
    { id: `${id}`, email, name, exp },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const ssoToken = `${signed}.${createHmac('sha256', settings.cannyKey).update(signed).digest('base64url')}`;
  return { url: `${CANNY}?${new URLSearchParams({ ...input, ssoToken }).toString()}` };
};
