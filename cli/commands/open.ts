import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { inherited, launch } from '../../src/system/launch.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectFlag } from '../input/target-parameters.ts';
import { referenceTo, resolveTarget } from '../input/targets.ts';

type Page = string | ((context: CommandContext) => Promise<string>);

function sitePage(path: (boltId: number, siteId: number) => string): Page {
  return async (context) => {
    const site = await resolveTarget(context, siteSubject);
    return path(site.boltId, site.id);
  };
}

function boltPage(path: (boltId: number) => string): Page {
  return async (context) => path((await resolveTarget(context, boltSubject)).id);
}

const { landing, bolts, jobs, tokens, account, customers, servers, audit } = webPaths;
const PAGES = new Map<string, Page>(
  Object.entries({
    dashboard: landing,
    ...{ bolts, jobs, tokens, account, customers, servers, audit },
    bolt: boltPage(webPaths.bolt),
    sites: boltPage(webPaths.sites),
    databases: boltPage(webPaths.databases),
    site: sitePage(webPaths.site),
    domains: sitePage(webPaths.domains),
    certificates: sitePage(webPaths.certificates),
    redirection: sitePage(webPaths.redirection),
    cronjobs: sitePage(webPaths.cronjobs),
    variables: sitePage(webPaths.variables),
    logs: sitePage(webPaths.logs),
    mail: sitePage(webPaths.siteMail),
    'going-live': sitePage(webPaths.goingLive),
    php: sitePage(webPaths.php),
    statistics: boltPage(webPaths.statistics),
    git: sitePage(webPaths.git),
    access: sitePage(webPaths.access),
    cache: sitePage(webPaths.siteCache),
    settings: sitePage(webPaths.siteSettings),
  }),
);

const BROWSER_VARIABLES = [
  ...['PATH', 'HOME', 'BROWSER', 'DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'SystemRoot'],
  ...['XDG_RUNTIME_DIR', 'XDG_CURRENT_DESKTOP', 'XDG_DATA_DIRS', 'DBUS_SESSION_BUS_ADDRESS'],
];

function openBrowser(url: string): void {
  const programs: Partial<Record<NodeJS.Platform, string>> = {
    darwin: 'open',
    win32: 'explorer.exe',
  };
  const command = { program: programs[process.platform] ?? 'xdg-open', args: [url] };
  const child = launch(
    { ...command, env: inherited(...BROWSER_VARIABLES) },
    { stdio: 'ignore', detached: true },
  );
  // The address is printed either way.
  child.on('error', () => undefined).unref();
}

async function defaultPage(context: CommandContext): Promise<string> {
  if (context.given.bolt !== undefined && context.given.site === undefined) return 'bolt';
  if (await referenceTo(context, siteSubject)) return 'site';
  return (await referenceTo(context, boltSubject)) ? 'bolt' : 'dashboard';
}

async function open(context: CommandContext): Promise<void> {
  const name = textOf(context.given, 'page') ?? (await defaultPage(context));
  const page = PAGES.get(name);
  if (!page)
    throw new UsageError(
      `There is no page "${name}". Choose one of ${[...PAGES.keys()].join(', ')}.`,
    );
  const url =
    (await context.session()).url + (typeof page === 'string' ? page : await page(context));
  context.io.stdout.write(`${url}\n`);
  if (context.io.stdout.isTTY) openBrowser(url);
}

export const openCommand: Command = {
  name: 'open',
  summary: 'Open a page of the web panel; in a pipe, only print its address',
  parameters: [
    parameter('[page]', 'The page', [...PAGES.keys()]),
    subjectFlag(siteSubject),
    subjectFlag(boltSubject),
  ],
  examples: ['panel open', 'panel open cache --site my-shop'],
  run: open,
};
