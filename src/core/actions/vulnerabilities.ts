import { conflict } from '../api/errors.ts';
import { jobsApi, type Job } from '../api/jobs.ts';
import {
  vulnerabilitiesApi,
  type ProtectionStatus,
  type Vulnerability,
  type VulnerabilityFeed,
} from '../api/vulnerabilities.ts';
import type { Client } from '../client/client.ts';
import { systemClock } from '../rules/clock.ts';
import { MINUTE, SECOND } from '../rules/dates.ts';
import { MAX_PAGE_SIZE } from '../rules/pagination.ts';
import { addonIsOff, SECURITY_SAVED } from '../rules/security.ts';
import { countOf } from '../rules/text.ts';
import {
  feedProblemText,
  feedText,
  NO_FEED,
  NOTHING_LEFT,
  outcomeText,
  protectionText,
  whyUnfixable,
} from '../rules/vulnerabilities.ts';
import { action, type Action, type Subject } from './action.ts';
import { findById } from './find.ts';
import { SKIP_BACKUP_FIELD } from './overwrite.ts';
import { siteSubject } from './subjects.ts';

/** A feed of 150 MB takes less than a minute to read, and may take many to arrive. */
const LONGEST_WAIT = 5 * MINUTE;

/** A site, with what is known of its vulnerabilities. */
export const protectionSubject: Subject<ProtectionStatus> = {
  noun: 'site',
  key: 'siteId',
  idOf: ({ id }) => id,
  nameOf: ({ siteTitle }) => siteTitle,
  describe: ({ siteTitle, boltId }) => `${siteTitle} (in Bolt ${boltId})`,
  async find(client, reference, within) {
    const sites = await siteSubject.find(client, reference, within);
    return Promise.all(
      sites.map(({ id }) => client.call(vulnerabilitiesApi.status, { siteId: id })),
    );
  },
};

export const vulnerabilitySubject: Subject<Vulnerability> = {
  noun: 'vulnerability',
  key: 'vulnerabilityId',
  idOf: ({ id }) => id,
  nameOf: ({ title }) => title,
  describe: ({ title }) => title,
  parent: ({ environmentId }) => ({ siteId: environmentId }),
  find: (client, reference, within) =>
    findById(reference, (vulnerabilityId) =>
      client.call(vulnerabilitiesApi.show, { siteId: Number(within.siteId), vulnerabilityId }),
    ),
};

export const feedSubject: Subject<VulnerabilityFeed> = {
  noun: 'feed',
  key: 'ownId',
  isOwn: true,
  idOf: ({ id }) => id,
  nameOf: () => 'Vulnerability feed',
  describe: () => 'Vulnerability feed',
  find: async (client) => [await client.call(vulnerabilitiesApi.feed, {})],
};

function whyOff({ state }: ProtectionStatus): string | undefined {
  return state === 'off' ? addonIsOff('vulnerabilities') : undefined;
}

export const checkVulnerabilities = action({
  id: 'vulnerabilities.check',
  label: 'Check now',
  operation: vulnerabilitiesApi.check,
  subject: protectionSubject,
  fields: [],
  command: { name: 'security vulnerabilities check' },
  example: {},
  blocked: whyOff,
  success: (status) => protectionText(status, systemClock.now()),
});

const updating = {
  async reload(client: Client, job: Job): Promise<Job & { outcomes: string[] }> {
    const { rows } = await client.call(vulnerabilitiesApi.updates, {
      siteId: job.siteId ?? 0,
      perPage: MAX_PAGE_SIZE,
    });
    const outcomes = rows
      .filter(({ jobId }) => jobId === job.id)
      .map(outcomeText)
      .reverse();
    return { ...(await client.call(jobsApi.show, { jobId: job.id })), outcomes };
  },
  success: ({ outcomes = [] }: Job & { outcomes?: string[] }): string =>
    outcomes.join(' ') || NOTHING_LEFT,
};

export const updateVulnerable = action({
  ...updating,
  id: 'vulnerabilities.update',
  label: 'Update now',
  operation: vulnerabilitiesApi.update,
  subject: protectionSubject,
  fields: [
    {
      name: 'component',
      label: 'One component',
      hint: 'Its slug or path. All vulnerable ones if empty',
      kind: 'text',
      optional: true,
    },
    SKIP_BACKUP_FIELD,
  ],
  command: { name: 'security vulnerabilities update' },
  example: { component: 'contact-form' },
  blocked: (status) => whyOff(status) ?? (status.open ? undefined : 'No vulnerability is known.'),
  preview: () => 'The site is backed up first. An update that breaks it is rolled back.',
});

export const fixVulnerability = action({
  ...updating,
  id: 'vulnerabilities.fix',
  label: 'Update the component',
  operation: vulnerabilitiesApi.fix,
  subject: vulnerabilitySubject,
  fields: [],
  command: { name: 'security vulnerabilities fix', arguments: ['vulnerabilityId'] },
  example: {},
  offered: ({ resolvedAt }) => resolvedAt === null,
  blocked: whyUnfixable,
  confirm: ({ name, siteTitle }) => ({
    question: `Back up ${siteTitle} and update ${name}? If that breaks the site, it is rolled back.`,
  }),
});

function autoUpdating(
  enabled: boolean,
): Action<ProtectionStatus, typeof vulnerabilitiesApi.setAutoUpdate> {
  const word = enabled ? 'on' : 'off';
  return action({
    id: `vulnerabilities.${enabled ? 'enable' : 'disable'}AutoUpdate`,
    label: `Turn ${word} auto-update`,
    operation: vulnerabilitiesApi.setAutoUpdate,
    subject: protectionSubject,
    fields: [],
    fixed: { enabled },
    command: { name: `security vulnerabilities auto-update ${word}` },
    example: {},
    offered: ({ autoUpdate }) => autoUpdate !== enabled,
    blocked: enabled ? whyOff : undefined,
    success: () => SECURITY_SAVED,
  });
}

export const enableAutoUpdate = autoUpdating(true);
export const disableAutoUpdate = autoUpdating(false);

export const refreshFeed = action({
  id: 'vulnerabilities.refreshFeed',
  label: 'Refresh the feed',
  operation: vulnerabilitiesApi.refreshFeed,
  subject: feedSubject,
  only: 'staff',
  fields: [
    {
      name: 'acceptSmaller',
      label: 'Accept a smaller feed',
      hint: 'Even if it has lost more than half of its records',
      kind: 'switch',
    },
  ],
  command: { name: 'staff vulnerability-feed refresh' },
  example: { acceptSmaller: true },
  blocked: ({ state }) => (state === 'not_set_up' ? NO_FEED : undefined),
  async follow(client, first, signal) {
    const until = systemClock.now() + LONGEST_WAIT;
    let feed = first;
    while (feed.isRefreshing && systemClock.now() < until && !signal?.aborted) {
      await systemClock.sleep(SECOND / 2, signal);
      feed = await client.call(vulnerabilitiesApi.feed, {});
    }
    if (!feed.isRefreshing && feed.problem)
      throw conflict(`${feedProblemText(feed)} ${feedText(feed, systemClock.now())}`);
    return feed;
  },
  unfinished: ({ isRefreshing }) => (isRefreshing ? 'The feed is still being read.' : undefined),
  success: ({ records }) => `The feed has ${countOf(records, 'record')}.`,
});

export const VULNERABILITY_ACTIONS = [
  checkVulnerabilities,
  updateVulnerable,
  fixVulnerability,
  enableAutoUpdate,
  disableAutoUpdate,
  refreshFeed,
];
