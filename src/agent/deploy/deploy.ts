import { join } from 'node:path/posix';
import type { Readable } from 'node:stream';
import { SECOND } from '../../core/rules/dates.ts';
import { deployPathText, RELEASES_KEPT, shortCommit } from '../../core/rules/git.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { messageOf, printable } from '../../core/rules/text.ts';
import type { AgentInput, AgentOutput, Release, Report } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, tailOf } from '../../system/launch.ts';
import { CustomerFault, exitText } from '../faults.ts';
import { HANDED_FOLDER, handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import filesScript from './files.php?raw';
import { runGit } from './git.ts';
import { relayOutput } from './output.ts';
import releasesScript from './releases.php?raw';
import sharedScript from './shared.php?raw';
import { unpackUpload } from './unpack.ts';

// A fixed script, with the customer's command as its argument only.
const BUILD = 'exec 2>&1 </dev/null; cd -- "$1" && exec /bin/bash -e -c "$2"';
const SCRIPTS = {
  'releases.php': releasesScript,
  'files.php': filesScript,
  'shared.php': sharedScript,
};
const HALF_PLACED =
  'Not all files could be put in place, so the site may mix old and new ones. Remove the cause and deploy again, or roll back.';
/** The exit code of a step of releases.php that finds its work done. */
const NOTHING_TO_DO = 3;

/** The steps of a deploy, for one call. Everything that touches a file runs as the site. */
export class Deploy {
  constructor(
    private readonly stack: Stack,
    private readonly spec: SiteSpec,
    private readonly signal: AbortSignal,
    private readonly report: (report: Report) => void,
  ) {}

  /** Writes a step's failure to the site's deploy log too. */
  logging<T>(step: () => Promise<T>): Promise<T> {
    return step().catch((error: unknown) => {
      this.log(`Failed: ${messageOf(error)}`);
      throw error;
    });
  }

  async fetch({
    remote,
    ref = '',
    upload,
    ...release
  }: AgentInput<'fetchRelease'>): Promise<AgentOutput<'fetchRelease'>> {
    const hostKeys = remote?.hostKeys ?? [];
    if ((await this.step('prepare', release)) === NOTHING_TO_DO) {
      this.say(`Going back to the files of deployment ${release.releaseId}.`);
      return { hostKeys, kept: true };
    }
    if (upload) return this.unpack(upload, release).then(() => ({ hostKeys }));
    if (!remote)
      throw new CustomerFault(`The files of deployment ${release.releaseId} are no longer kept.`);
    const contact = await runGit(this.stack.sandboxes, this.spec, remote, this.signal, [
      ref,
      `${this.folder}/repository`,
      this.folderOf(release),
    ]);
    if (contact.failure) this.log(`Failed: ${contact.failure}`);
    else this.say(`Fetched ${shortCommit(contact.commit ?? '')}: ${contact.message}`);
    return contact;
  }

  async place(release: Release): Promise<void> {
    await this.step('place', release);
  }

  async build(release: Release): Promise<void> {
    const { build, atomic } = release.plan;
    const args = [
      '-c',
      BUILD,
      'build',
      atomic ? this.folderOf(release) : this.targetOf(release),
      build,
    ];
    this.say(`$ ${build}`);
    const child = this.stack.sandboxes.start(this.spec, { program: '/bin/sh', args }, this.signal);
    const [code] = await Promise.all([
      exitCode(child),
      relayOutput(this.spec, child.stdout as Readable, (line) => this.say(line)),
      tailOf(child.stderr),
    ]);
    if (code === 0) return;
    throw new CustomerFault(
      `The build command ${exitText(code)}. ${atomic ? 'The live site is untouched.' : 'The new files are in place: deploy again, or roll back.'}`,
    );
  }

  async publish(release: Release): Promise<void> {
    // Requests that began in the plain folder would load their later files from the new release.
    if (release.plan.atomic && (await this.step('set aside', release)) !== NOTHING_TO_DO)
      await this.stack.php.outwaitRequests(this.spec, 30 * SECOND);
    await this.step('publish', release);
    await this.refresh();
    this.say(`Live in ${deployPathText(release.plan.localpath)}.`);
  }

  /** With no script of ours, since handing one to the site may need room on the disk. */
  async find(release: Release): Promise<AgentOutput<'findRelease'>> {
    const { stdout } = await this.stack.sandboxes.tryRun(this.spec, {
      chore: true,
      program: '/usr/bin/readlink',
      args: ['-n', '--', this.targetOf(release)],
    });
    return { isLive: stdout === this.folderOf(release) };
  }

  async end({ changed, upload, ...release }: AgentInput<'endDeploy'>): Promise<void> {
    if (upload) await this.stack.uploads.discard(upload);
    if (changed) await this.refresh();
    await this.step('prune', release);
  }

  /** PHP first, or old code could fill the cache again. */
  private async refresh(): Promise<void> {
    await this.stack.php.resetOpcache(this.spec).finally(() => this.stack.cache.purge(this.spec));
  }

  private async unpack(upload: string, release: Release): Promise<void> {
    const places = { aside: `${this.folder}/upload`, folder: this.folderOf(release) };
    await unpackUpload(this.stack, this.spec, { upload, ...places }, this.signal);
    this.say('Unpacked the upload.');
  }

  private async step(
    step: 'prepare' | 'place' | 'set aside' | 'publish' | 'prune',
    release: Release,
  ): Promise<number> {
    const { machine, sandboxes } = this.stack;
    await handToSite(machine, this.spec, SCRIPTS);
    const args = [
      '-n',
      '-d',
      'extension=ffi',
      '-d',
      'memory_limit=1G',
      `${HANDED_FOLDER}/releases.php`,
    ];
    const input = JSON.stringify({
      ...release.plan,
      step,
      releaseId: release.releaseId,
      folder: this.folder,
      target: this.targetOf(release),
      keep: RELEASES_KEPT,
    });
    const { code, stdout, stderr } = await sandboxes.tryRun(
      this.spec,
      { program: machine.programs.php, args },
      { input, signal: this.signal },
    );
    if (code !== 0 && code !== NOTHING_TO_DO) {
      const outcome =
        step === 'place' && !release.plan.atomic
          ? HALF_PLACED
          : "The site's files cannot be changed.";
      throw new CustomerFault(`${outcome} ${printable((stderr || stdout).trim().slice(0, 600))}`);
    }
    for (const line of stdout.split('\n').filter(Boolean)) this.say(line);
    return code;
  }

  private get folder(): string {
    return sitePaths(this.spec.key).deploy;
  }

  private folderOf({ releaseId }: Release): string {
    return `${this.folder}/releases/${releaseId}`;
  }

  private targetOf({ plan }: Release): string {
    return join(sitePaths(this.spec.key).site, plan.localpath);
  }

  private say(line: string): void {
    this.report({ line });
    this.log(line);
  }

  private log(line: string): void {
    this.stack.logs.append(this.spec.id, 'deploy', [
      `${new Date().toISOString()} ${printable(line)}`,
    ]);
  }
}
