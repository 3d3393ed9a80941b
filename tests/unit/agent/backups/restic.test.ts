import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { takeSnapshot } from '../../../../src/agent/backups/snapshots.ts';
import { readOnly } from '../../../../src/agent/sandbox/bubblewrap.ts';
import { openRestic } from '../../../../src/platform/recovery/parts.ts';
import { loadSettings } from '../../../../src/platform/settings.ts';
import { folderWith, removeFolder, scratchFolder } from '../../../support/folders.ts';

it("prunes nothing under another machine's backup, and breaks only a lock of its own", async () => {
  const folder = scratchFolder();
  onTestFinished(() => removeFolder(folder));
  const env = { PANEL_BACKUP_REPOSITORY: join(folder, 'shared') };
  const machine = () => openRestic(loadSettings({ data: folderWith(folder, {}) }, env));
  const [one, other] = [await machine(), await machine()];
  const repository = { name: 'bolt-1-0123456789ab', password: 'secret' };
  const held = (part) => readdirSync(join(folder, 'shared', repository.name, part));
  const files = folderWith(folder, { 'a.txt': 'a' });
  const { snapshot } = await takeSnapshot(one, repository, { host: 'site', folders: { files } });

  // restic locks the repository, and then waits for a writer to this pipe.
  execFileSync('mkfifo', [join(files, 'pipe')]);
  const crash = new AbortController();
  const backup = one
    .backUp(repository, {
      args: ['backup', '--exclude-file', '/run/files/pipe', '/run/files'],
      options: readOnly(files, '/run/files'),
      signal: crash.signal,
    })
    .catch(() => 'ended');
  await expect.poll(() => held('locks')).toEqual([expect.stringMatching(/^\w{64}$/)]);
  await expect(other.forget(repository, [snapshot], false)).rejects.toThrow(
    'Another machine is working',
  );
  crash.abort();
  expect([await backup, held('locks').length, held('snapshots').length]).toEqual(['ended', 1, 1]);

  await one.forget(repository, [snapshot], false);
  expect([held('locks'), held('snapshots')]).toEqual([[], []]);
});
