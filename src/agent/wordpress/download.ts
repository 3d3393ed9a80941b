import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';

export async function get(url: string, timeout: number): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(timeout) }).catch(
    (error: Error) => {
      throw new Error(`Could not reach ${new URL(url).host}: ${messageOf(error.cause ?? error)}`);
    },
  );
  if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status}.`);
  return response;
}

/** Saves a file, and gives its MD5, which is the digest that wordpress.org publishes. */
export async function download(url: string, path: string): Promise<string> {
  const { body } = await get(url, 5 * MINUTE);
  const digest = createHash('md5');
  await pipeline(async function* () {
    for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
      digest.update(chunk);
      yield chunk;
    }
  }, createWriteStream(path));
  return digest.digest('hex');
}

const release = z.object({ version: z.string().regex(/^\d[\w.-]*$/), download: z.url() });
export type Release = z.output<typeof release>;

export async function latestRelease(api: string): Promise<Release> {
  const response = await get(`${api}/core/version-check/1.7/?locale=en_US`, 10 * SECOND);
  return z.object({ offers: z.tuple([release], z.unknown()) }).parse(await response.json())
    .offers[0];
}

export async function downloadRelease({ download: url }: Release, path: string): Promise<void> {
  const expected = (await (await get(`${url}.md5`, 10 * SECOND)).text()).trim();
  if ((await download(url, path)) !== expected) {
    throw new Error('The WordPress download does not match its published digest.');
  }
}
