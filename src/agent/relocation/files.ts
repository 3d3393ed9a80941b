import { sitePaths } from '../../core/rules/site-paths.ts';
import type { StreamInput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { requireSite } from '../require-site.ts';
import { readOnly } from '../sandbox/bubblewrap.ts';
import { relayInFrames, type Streams } from '../sandbox/exec.ts';
import type { SiteCommand } from '../sandbox/sandboxes.ts';
import type { Stack } from '../stack.ts';
import receiveScript from './receive-files.sh?raw';
import { requireArriving } from './residents.ts';
import sendScript from './send-files.sh?raw';

/** Within the sandbox it holds for the site's own files alone, whatever modes it has given them. */
const OWNERS_ACCESS = ['--cap-add', 'CAP_DAC_OVERRIDE'];

function runScript(
  { sandboxes }: Stack,
  spec: SiteSpec,
  [script, argument]: [string, string],
  options: readonly string[],
  streams: Streams,
): Promise<void> {
  const command: SiteCommand = {
    chore: true,
    program: '/bin/sh',
    args: ['-c', script, 'move', argument],
    cwd: sitePaths(spec.key).root,
    options: ['--unshare-net', ...OWNERS_ACCESS, ...options],
  };
  return relayInFrames(sandboxes.start(spec, command, streams.signal), streams);
}

export function sendFiles(
  stack: Stack,
  { siteId, since }: StreamInput<'sendFiles'>,
  streams: Streams,
): Promise<void> {
  const spec = requireSite(stack, siteId);
  const unchangeable = readOnly(stack.sandboxes.hostFolder(spec), sitePaths(spec.key).root);
  return runScript(stack, spec, [sendScript, `${since}`], unchangeable, streams);
}

export function receiveFiles(
  stack: Stack,
  { siteId, isLast }: StreamInput<'receiveFiles'>,
  streams: Streams,
): Promise<void> {
  // In the site's turn, so that a copy that was broken off has ended before the next begins.
  return stack.turns.take(`site ${siteId}`, () => {
    const spec = requireArriving(stack.sites.get(siteId));
    return runScript(stack, spec, [receiveScript, `${isLast}`], [], streams);
  });
}
