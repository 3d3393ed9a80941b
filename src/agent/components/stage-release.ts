import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { MINUTE } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { messageOf, printable } from '../../core/rules/text.ts';
import { formatLimit, MEBIBYTE } from '../../core/rules/units.ts';
import { fallsShortOf } from '../../core/rules/versions.ts';
import { phpTooOld, type UpdateOutcome } from '../../core/rules/vulnerabilities.ts';
import type { Component } from '../../host/components.ts';
import type { AgentInput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { TooLarge, unpackUpload } from '../deploy/unpack.ts';
import { CustomerFault } from '../faults.ts';
import { runtimeOf } from '../php/runtimes.ts';
import { chore } from '../replace/stage.ts';
import type { Stack } from '../stack.ts';
import { checkDigest, get } from '../wordpress/download.ts';
import { readRelease, type ReleaseFacts } from './scripts.ts';

const LARGEST_ARCHIVE = 256 * MEBIBYTE;
const LARGEST_RELEASE = 1024 * MEBIBYTE;

/** What a release of WordPress holds, and must not replace. */
const SITES_OWN = ['wp-content', 'wp-config.php', '.htaccess'];
const CORE_PARTS = ['wp-admin', 'wp-includes', 'wp-settings.php'];

const MOVE_TO_STAGE = 'mkdir -p -- "$(dirname -- "$2")" && mv -T -- "$1" "$2"';

export type Update = AgentInput<'updateComponent'>;

/** An update that left the files as they were, and why. */
export class NotUpdated extends CustomerFault {
  constructor(
    readonly outcome: Exclude<UpdateOutcome, 'updated'>,
    reason: string,
  ) {
    super(reason);
  }
}

/** Into the uploads, under the update's key. Only WordPress itself has a published digest. */
async function fetchArchive(
  { uploads }: Stack,
  { key, component, release }: Update,
  signal: AbortSignal,
): Promise<void> {
  const digest = createHash('md5');
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0;
    const { body } = await get(release.url, 5 * MINUTE, signal);
    for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > LARGEST_ARCHIVE)
        throw new NotUpdated(
          'refused',
          `Its archive is larger than ${LARGEST_ARCHIVE / MEBIBYTE} MB.`,
        );
      digest.update(chunk);
      yield chunk;
    }
  }
  try {
    await uploads.receive(key, Readable.from(chunks()));
    if (component.type === 'core') await checkDigest(release.url, digest.digest('hex'));
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof NotUpdated
      ? error
      : new NotUpdated('skipped', `The download failed. ${messageOf(error)}`);
  }
}

function checkRelease(
  { component, release }: Update,
  { headers, names, hasLinks }: ReleaseFacts,
  phpVersion: string,
): void {
  const refuse = (reason: string): NotUpdated => new NotUpdated('refused', printable(reason));
  if (hasLinks) throw refuse('Its archive holds links or devices.');
  // WordPress knows an active plugin by that file's name, and would turn this one off.
  if (!headers?.name) throw refuse(`Its archive has no header in ${headerFile(component)}.`);
  if (headers.version !== release.version)
    throw refuse(`Its archive holds version ${headers.version || 'unknown'}.`);
  if (component.type === 'core' && !CORE_PARTS.every((name) => names.includes(name)))
    throw refuse('Its archive is not a whole WordPress.');
  if (
    component.file === '' &&
    names.some((name) => name !== headerFile(component) && !/\.(txt|md)$/i.test(name))
  )
    throw refuse('It is no longer a single file. Install it in WordPress.');
  if (fallsShortOf(phpVersion, headers.requiresPhp))
    throw new NotUpdated(
      'skipped',
      phpTooOld(release.version, printable(headers.requiresPhp), phpVersion),
    );
  if (fallsShortOf(component.coreVersion, headers.requiresWordpress))
    throw new NotUpdated(
      'skipped',
      `Version ${release.version} needs WordPress ${printable(headers.requiresWordpress)}, and the site has ${component.coreVersion}.`,
    );
}

function headerFile({ file, path }: Component): string {
  return file || posix.basename(path);
}

async function unpack(
  stack: Stack,
  spec: SiteSpec,
  update: Update,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  await stack.sandboxes.run(spec, chore('mkdir -- "$1"', folder));
  const unpacking = { upload: update.key, aside: `${folder}.zip`, folder, room: LARGEST_RELEASE };
  await unpackUpload(stack, spec, unpacking, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    if (!(error instanceof CustomerFault)) throw error;
    if (error instanceof TooLarge)
      throw new NotUpdated(
        'refused',
        `Its archive holds more than ${formatLimit(LARGEST_RELEASE / MEBIBYTE)} MB.`,
      );
    throw /disk|No space/.test(error.message)
      ? new NotUpdated('skipped', "The server's disk has no room for it.")
      : new NotUpdated('refused', 'Its archive is damaged.');
  });
}

/** Fetches, unpacks and examines a release. Gives the staged paths that are to take the place of the live ones. */
export function stageRelease(
  stack: Stack,
  spec: SiteSpec,
  update: Update,
  signal: AbortSignal,
): Promise<string[]> {
  const { key, component } = update;
  const { root, webRoot } = sitePaths(spec.key);
  const target = posix.relative(root, posix.join(webRoot, component.path));
  return stack.replacements.stage(spec, key, async (stage) => {
    const unpacked = `${stage}/release`;
    try {
      await fetchArchive(stack, update, signal);
      await unpack(stack, spec, update, unpacked, signal);
    } finally {
      await stack.uploads.discard(key);
    }
    const facts = await readRelease(stack, spec, component.type, unpacked, headerFile(component));
    checkRelease(update, facts, runtimeOf(stack.machine, spec).version);
    const source = component.file === '' ? `${unpacked}/${headerFile(component)}` : unpacked;
    await stack.sandboxes.run(spec, chore(MOVE_TO_STAGE, source, `${stage}/${target}`));
    if (component.type !== 'core') return [target];
    return facts.names
      .filter((name) => !SITES_OWN.includes(name))
      .map((name) => `${target}/${name}`);
  });
}
