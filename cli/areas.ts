import type { Command } from './command.ts';

/** A command loads its own area alone, and so only the schemas that it needs. */
export const AREAS = {
  platform: () => import('./commands/platform.ts'),
  auth: () => import('./commands/auth.ts'),
  signup: () => import('./commands/signup.ts'),
  account: () => import('./commands/account.ts'),
  teams: () => import('./commands/teams.ts'),
  search: () => import('./commands/search.ts'),
  contexts: () => import('./commands/contexts.ts'),
  bolts: () => import('./commands/bolts.ts'),
  sites: () => import('./commands/sites.ts'),
  domains: () => import('./commands/domains.ts'),
  certs: () => import('./commands/certs.ts'),
  redirects: () => import('./commands/redirects.ts'),
  cron: () => import('./commands/cron.ts'),
  env: () => import('./commands/env.ts'),
  logs: () => import('./commands/logs.ts'),
  ssh: () => import('./commands/ssh.ts'),
  exec: () => import('./commands/exec.ts'),
  cache: () => import('./commands/cache.ts'),
  cdn: () => import('./commands/cdn.ts'),
  databases: () => import('./commands/databases.ts'),
  php: () => import('./commands/php.ts'),
  statistics: () => import('./commands/statistics.ts'),
  git: () => import('./commands/git.ts'),
  jobs: () => import('./commands/jobs.ts'),
  tokens: () => import('./commands/tokens.ts'),
  catalogue: () => import('./commands/catalogue.ts'),
  staff: () => import('./commands/staff.ts'),
  staffServers: () => import('./commands/staff-servers.ts'),
  staffSites: () => import('./commands/staff-sites.ts'),
  staffWatch: () => import('./commands/staff-watch.ts'),
  tools: () => import('./commands/tools.ts'),
} satisfies Record<string, () => Promise<{ commands: readonly Command[] }>>;

export type Area = keyof typeof AREAS;
