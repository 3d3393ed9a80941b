import { posix } from 'node:path';
import * as z from 'zod';
import { SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { compareVersions } from '../../core/rules/versions.ts';
import { releaseVersion, type Component } from '../../host/components.ts';
import { mayAskWordpressApi, WORDPRESS_IS_OFFLINE } from '../../host/wordpress-api.ts';
import type { Services } from '../services.ts';

const PATIENCE = 20 * SECOND;

export interface Release {
  readonly version: string;
  readonly url: string;
  readonly requiresPhp: string;
}

const requirement = z
  .string()
  .regex(/^[\d.]{1,20}$/)
  .catch('');
const coreOffer = z.object({
  version: releaseVersion,
  download: z.url(),
  php_version: requirement,
});
const offer = z.object({
  new_version: releaseVersion,
  package: z.url(),
  requires_php: requirement,
});

/** PHP writes an empty map as a list. */
const offers = z.union([
  z.record(z.string(), z.unknown()),
  z.tuple([]).transform((): Record<string, unknown> => ({})),
]);
const answer = z.object({
  plugins: offers.optional(),
  themes: offers.optional(),
  no_update: offers.optional(),
});

async function ask<Schema extends z.ZodType>(
  url: string,
  schema: Schema,
  { coreVersion }: Component,
  signal: AbortSignal,
  form?: Record<string, string>,
): Promise<z.output<Schema>> {
  const { host } = new URL(url);
  const response = await fetch(url, {
    ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    // Its answers are for this version of WordPress.
    headers: {
      'user-agent': `WordPress/${releaseVersion.safeParse(coreVersion).data ?? '0'}; Bolt Panel`,
    },
    signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]),
  }).catch((error: Error) => {
    throw new Error(`${host} cannot be reached: ${messageOf(error.cause ?? error)}.`);
  });
  const parsed = schema.safeParse(await response.json().catch(() => undefined));
  if (!response.ok) throw new Error(`${host} answered ${response.status}.`);
  if (!parsed.success) throw new Error(`The answer of ${host} cannot be understood.`);
  return parsed.data;
}

async function coreReleases(
  api: string,
  component: Component,
  signal: AbortSignal,
): Promise<Release[]> {
  const query = new URLSearchParams({ version: component.version, locale: 'en_US' });
  const { offers } = await ask(
    `${api}/core/version-check/1.7/?${query.toString()}`,
    z.object({ offers: z.array(z.unknown()) }),
    component,
    signal,
  );
  return offers
    .flatMap((each) => coreOffer.safeParse(each).data ?? [])
    .map(({ version, download, php_version }) => ({
      version,
      url: download,
      requiresPhp: php_version,
    }));
}

async function newestRelease(
  api: string,
  component: Component,
  signal: AbortSignal,
): Promise<Release[]> {
  const { type, path, file, name: Name, version: Version } = component;
  const kind = type === 'theme' ? 'themes' : 'plugins';
  const key = posix.join(posix.basename(path), type === 'theme' ? '' : file);
  const installed =
    type === 'theme'
      ? { active: key, themes: { [key]: { Name, Version, Template: key, Stylesheet: key } } }
      : { active: [key], plugins: { [key]: { Name, Version } } };
  const form = { [kind]: JSON.stringify(installed), translations: '[]', locale: '[]', all: 'true' };
  const given = await ask(`${api}/${kind}/update-check/1.1/`, answer, component, signal, form);
  // A release for a newer WordPress than the site's is among those with no update.
  const found = offer.safeParse(given[kind]?.[key] ?? given.no_update?.[key]).data;
  return found
    ? [{ version: found.new_version, url: found.package, requiresPhp: found.requires_php }]
    : [];
}

/** What the operator's WordPress.org offers, oldest first. Code is fetched over HTTPS, or from that very address. */
export async function releasesOf(
  { settings }: Services,
  component: Component,
  signal: AbortSignal,
): Promise<Release[]> {
  if (!mayAskWordpressApi(settings)) throw new Error(WORDPRESS_IS_OFFLINE);
  const api = settings.wordpressApi.replace(/\/+$/, '');
  const releases = await (component.type === 'core' ? coreReleases : newestRelease)(
    api,
    component,
    signal,
  );
  if (
    releases.some(
      ({ url }) => !url.startsWith('https://') && new URL(url).origin !== new URL(api).origin,
    )
  ) {
    throw new Error(`${new URL(api).host} offers a download without HTTPS.`);
  }
  return releases.sort((a, b) => compareVersions(a.version, b.version));
}
