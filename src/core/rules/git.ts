import * as z from 'zod';
import { line } from './names.ts';
import { hasControlCharacters, NOT_ONE_LINE, tooLong } from './text.ts';

export const SITE_FOLDER = '~/site/';
export const RELEASES_KEPT = 5;

const URL_FORMAT =
  'The SSH URL must be in a format user@server:path/repo.git, for example git@github.com:acme/site.git';

// No part can start with a dash, so none can be taken for an option of git or ssh.
const USER = String.raw`\w[\w.-]*`;
const HOST = String.raw`(?<host>[a-z0-9][\w.-]*|\[[0-9a-f:]+\])`;
const PORT = String.raw`(?<port>:\d{1,5})?`;
const PATH = String.raw`(?<path>/?[\w~.%][\w~.%+@/-]*)`;
const FORMS = [
  `${USER}@${HOST}:${PATH}`,
  `ssh://${USER}@${HOST}${PORT}/${PATH}`,
  `https://${HOST}${PORT}/${PATH}`,
].map((form) => new RegExp(`^${form}$`, 'i'));

function partsOf(url: string): Record<string, string | undefined> | undefined {
  return FORMS.map((form) => form.exec(url)?.groups).find(Boolean);
}

export function usesDeployKey(url: string): boolean {
  return !url.startsWith('https://');
}

export const gitUrl = line('The SSH URL cannot be empty')
  .max(500, URL_FORMAT)
  // Hosts offer the whole command for copying.
  .overwrite((typed) =>
    typed.replace(/^git clone\s+/, '').replace(/^\w+:\/\//, (scheme) => scheme.toLowerCase()),
  )
  .refine((url) => !/^https:\/\/[^/]*@/.test(url), {
    error:
      'An HTTPS URL must be public, with no user or password. For a private repository, give its SSH URL.',
    abort: true,
  })
  .refine(
    (url) => partsOf(url) !== undefined && Number(partsOf(url)?.port?.slice(1) ?? 0) < 2 ** 16,
    URL_FORMAT,
  );

const KEY_PAGES: readonly [RegExp, string][] = [
  [/github/, '/settings/keys/new'],
  [/bitbucket/, '/admin/access-keys/'],
  [/gitlab/, '/-/settings/repository'],
];

/** Where the git host takes deploy keys. A host of another name is taken for Gitea, or with nested groups for GitLab. */
export function deployKeysUrl(url: string): string | null {
  const { host, path } = partsOf(url) ?? {};
  if (!host || !path || !usesDeployKey(url)) return null;
  const site = host.toLowerCase().replace(/^(alt)?ssh\./, '');
  const repository = path.replace(/^\/|(\.git)?\/*$/g, '');
  const other = repository.split('/').length > 2 ? '/-/settings/repository' : '/settings/keys';
  return `https://${site}/${repository}${KEY_PAGES.find(([name]) => name.test(site))?.[1] ?? other}`;
}

/** Git's own rules for a name. It cannot start as an option or a forced refspec does. */
export const branchName = line('The branch name cannot be empty')
  .max(255, tooLong(255))
  .overwrite((name) => name.replace(/^refs\/heads\//, ''))
  .refine(
    (name) => !/^[-+]|(^|\/)(\.|\/|$)|\.\.|[\s~^:?*[\\]|@\{|^@$|\.$|\.lock(\/|$)/.test(name),
    'This is not a name that git allows.',
  );

export const commitHash = z.string().regex(/^[0-9a-f]{40,64}$/);

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

function tidyPath(path: string): string {
  return (
    path
      .split(/[/\\]/)
      .filter((part) => part !== '' && part !== '.')
      .join('/') || '.'
  );
}

function staysInside(path: string): boolean {
  return !path.startsWith('~') && !path.split('/').includes('..');
}

export const deployPath = line('Deploy path cannot be empty')
  .max(255, tooLong(255))
  .overwrite((path) => tidyPath(path.replace(/^(~|\/cust\/0\/[^/]+\/[^/]+)\/site(\/|$)/, '')))
  .refine(staysInside, `The deploy path must stay within ${SITE_FOLDER}`);

export function deployPathText(path: string): string {
  return SITE_FOLDER + (path === '.' ? '' : path);
}

export const buildCommand = z
  .string('The field must be text.')
  .trim()
  .max(1000, tooLong(1000))
  .refine((text) => !hasControlCharacters(text), NOT_ONE_LINE);

/** A list, or text with commas between. A path below another is shared already. */
export const sharedPaths = z
  .union(
    [z.string().transform((text) => text.split(/[,\n]/)), z.array(z.string())],
    'Give paths with commas between.',
  )
  .transform((paths) => [
    ...new Set(
      paths
        .map((path) => path.trim())
        .filter(Boolean)
        .map(tidyPath),
    ),
  ])
  .refine((paths) => paths.length <= 20, 'At most 20 paths can be shared.')
  .transform((paths) =>
    paths.filter((path) => !paths.some((other) => path.startsWith(`${other}/`))),
  )
  .refine(
    (paths) =>
      paths.every(
        (path) =>
          path !== '.' && path.length <= 255 && staysInside(path) && !hasControlCharacters(path),
      ),
    'A shared path must lie within the deploy path.',
  );

/** How files become the live site, wherever they come from. */
export const deployPlan = z.object({
  localpath: deployPath,
  atomic: z.boolean(),
  build: buildCommand,
  shared: sharedPaths,
});

export type DeployPlan = z.output<typeof deployPlan>;

export const DEFAULT_BRANCH = 'main';
export const DEFAULT_PLAN: DeployPlan = {
  localpath: 'public',
  atomic: false,
  build: '',
  shared: ['wp-content/uploads'],
};
