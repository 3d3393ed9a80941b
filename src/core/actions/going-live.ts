import { goingLiveApi, SIGN_IN_SECONDS } from '../api/going-live.ts';
import { passwordNotice } from '../rules/going-live.ts';
import { mailNotice } from '../rules/site-mail.ts';
import { action } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

const ofSite = { subject: siteSubject, fields: [], example: {}, blocked: whyDeleted } as const;

export const goLive = action({
  ...ofSite,
  id: 'sites.goLive',
  label: 'Go live',
  operation: goingLiveApi.goLive,
  command: { name: 'sites go-live', arguments: ['siteId'] },
  offered: (site) => site.onHold,
  confirm: ({ title }) => ({
    question: `The cron of ${title} starts, and its mail is sent from now on. Stop its cron at the old host first, or jobs run twice. Go live?`,
  }),
  success: (site) =>
    [
      `${site.title} is no longer on hold, and its cron runs.`,
      mailNotice(site),
      passwordNotice(site),
    ]
      .filter(Boolean)
      .join(' '),
});

export const putOnHold = action({
  ...ofSite,
  id: 'sites.hold',
  label: 'Put on hold',
  operation: goingLiveApi.hold,
  command: { name: 'sites hold', arguments: ['siteId'] },
  offered: (site) => !site.onHold,
  confirm: ({ title }) => ({
    question: `${title} runs no cron and sends no mail until you go live. It still answers visitors. Put it on hold?`,
  }),
  success: (site) => `${site.title} is on hold.`,
});

export const lockSite = action({
  ...ofSite,
  id: 'sites.lock',
  label: 'Lock with a password',
  operation: goingLiveApi.lock,
  fields: [
    { name: 'user', label: 'User name', kind: 'text', initial: 'guest' },
    {
      name: 'password',
      label: 'Password',
      hint: 'A random one if empty',
      kind: 'secret',
      optional: true,
    },
  ],
  command: { name: 'sites lock', arguments: ['siteId'] },
  example: { user: 'client' },
  success: (site) => `Visitors of ${site.title} are asked for a password.`,
  facts: (_client, { lockUser, lockPassword }) => [
    { label: 'User name', value: lockUser ?? '' },
    { label: 'Password', value: lockPassword ?? '' },
  ],
});

export const unlockSite = action({
  ...ofSite,
  id: 'sites.unlock',
  label: 'Remove password',
  operation: goingLiveApi.unlock,
  command: { name: 'sites unlock', arguments: ['siteId'] },
  offered: (site) => site.lockUser !== null,
  confirm: ({ title }) => ({
    question: `Anyone who knows its address can then see ${title}. Remove the password?`,
  }),
  success: (site) => `${site.title} asks for no password.`,
});

export const openWpAdmin = action({
  ...ofSite,
  id: 'sites.wpLogin',
  label: 'Open wp-admin',
  operation: goingLiveApi.signInToWordpress,
  command: { name: 'sites wp-login', arguments: ['siteId'] },
  success: ({ user }) =>
    `The link signs in as ${user}. It works once, within ${SIGN_IN_SECONDS / 60} minutes.`,
  facts: (_client, { url }) => [{ label: 'Link', value: url }],
  opens: ({ url }) => url,
});

export const GOING_LIVE_ACTIONS = [openWpAdmin, goLive, putOnHold, lockSite, unlockSite];
