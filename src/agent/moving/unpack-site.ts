import * as z from 'zod';
import { NO_MULTISITE } from '../../core/rules/overwrite.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { printable } from '../../core/rules/text.ts';
import type { DumpSource } from '../../host/moving.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { tooLargeFor, unpackUpload } from '../deploy/unpack.ts';
import { CustomerFault } from '../faults.ts';
import flattenScript from '../overwrite/flatten.php?raw';
import { chore, stagedFolder } from '../replace/stage.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import { handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import configFile from '../wordpress/config-file.php?raw';
import { configStrings, readWordpress, type WordpressConfig } from '../wordpress/config.ts';
import arrangeScript from './arrange.php?raw';
import { sqlOf } from './dumps.ts';
import findScript from './find-site.php?raw';
import { newConfig, tablePrefixIn } from './new-config.ts';
import { findings, notesOf } from './notes.ts';
import { foldersInText } from './old-folders.ts';
import tidyScript from './tidy.php?raw';

const SCRIPTS = {
  'arrange.php': arrangeScript,
  'find-site.php': findScript,
  'tidy.php': tidyScript,
  'config-file.php': configFile,
  'flatten.php': flattenScript,
};
const arranged = z.object({
  core: z.string().nullable(),
  dumps: z.array(z.string()),
  notes: findings,
});

type Found = AgentOutput<'unpackSite'>;

/** One import's first half, which changes nothing that is live. */
class Unpacking {
  private readonly stage: string;

  constructor(
    private readonly stack: Stack,
    private readonly spec: SiteSpec,
    private readonly input: AgentInput<'unpackSite'>,
    private readonly signal: AbortSignal,
  ) {
    this.stage = stagedFolder(spec, input.upload);
  }

  async run(): Promise<Found> {
    const { stack, spec, stage, signal } = this;
    const { upload, dump, room } = this.input;
    const folder = `${stage}/unpacked`;
    await stack.sandboxes.run(spec, chore('mkdir -- "$1"', folder));
    await unpackUpload(stack, spec, { upload, aside: `${stage}/upload`, folder, room }, signal);
    const { core, dumps: names, notes } = await this.arrange();
    if (notes.newConfig)
      await this.writeConfig(core, dump ? { upload: dump } : names.length > 0 && { staged: 0 });
    const config = await readWordpress(stack, spec, `${stage}/site`);
    if (config?.multisite) throw new CustomerFault(`${NO_MULTISITE} Move its sites one by one.`);
    const inside = names.map((name, staged) => ({ name: printable(name), source: { staged } }));
    const isMain = ({ name }: { name: string }): number => Number(name === config?.databaseName);
    const dumps = dump
      ? [{ name: 'dump', source: { upload: dump } }]
      : inside.sort((a, b) => isMain(b) - isMain(a));
    await this.checkDumps(dumps.map(({ source }) => source));
    return {
      dumps,
      notes: notesOf(notes),
      wordpress: config && core !== null ? await this.prepareWordpress(config, core) : null,
      presentDatabase: await this.presentDatabase(),
    };
  }

  private async arrange(): Promise<z.output<typeof arranged>> {
    const { stack, spec, stage, signal } = this;
    await handToSite(stack.machine, spec, SCRIPTS);
    const args = [
      ...['-n', '-d', 'extension=tokenizer', '-d', 'extension=intl', '-d', 'display_errors=stderr'],
      ...[`${HANDED_FOLDER}/arrange.php`, stage, sitePaths(spec.key).site],
      this.input.dump ? 'given' : 'inside',
    ];
    const command = { chore: true, program: stack.machine.programs.php, args } as const;
    const { code, stdout, stderr } = await stack.sandboxes.tryRun(spec, command, { signal });
    if (code !== 0) throw new CustomerFault(printable(stderr.trim().slice(0, 600)));
    return arranged.parse(JSON.parse(stdout));
  }

  private async writeConfig(core: string | null, source: DumpSource | false): Promise<void> {
    const { stack, spec, stage, signal } = this;
    const sql = source && sqlOf(stack, spec, this.input.upload, source, signal);
    const write = chore('umask 077; cat >"$1"', `${stage}/site/public${core}/wp-config.php`);
    const input = newConfig(sql ? await tablePrefixIn(sql) : undefined);
    await stack.sandboxes.run(spec, write, { input });
  }

  /** Reads each to its end, so that one that is damaged or too large never closes the site. */
  private async checkDumps(sources: readonly DumpSource[]): Promise<void> {
    const { stack, spec, stage, signal } = this;
    const { upload, room = Infinity } = this.input;
    let size = parseInt(await stack.sandboxes.run(spec, chore('du -sb -- "$1"', `${stage}/site`)));
    for (const source of sources)
      for await (const piece of sqlOf(stack, spec, upload, source, signal))
        if ((size += piece.length) > room) throw tooLargeFor(room);
  }

  private async prepareWordpress(
    { tablePrefix, home }: WordpressConfig,
    core: string,
  ): Promise<Found['wordpress']> {
    const { stack, spec, stage } = this;
    // Without it, a site that caches whole pages would not show its edits.
    await stack.wordpress.optimize(spec, 'plugin', `${stage}/site/public${core}`);
    const folders = foldersInText(await configStrings(stack, spec, `${stage}/site`));
    return { core, tablePrefix, home, folders };
  }

  /** A site whose config is wrecked can still be imported over. */
  private async presentDatabase(): Promise<string | undefined> {
    const { stack, spec } = this;
    const config = await readWordpress(stack, spec, sitePaths(spec.key).site).catch(
      () => undefined,
    );
    return config?.databaseName;
  }
}

export function unpackSite(
  stack: Stack,
  spec: SiteSpec,
  input: AgentInput<'unpackSite'>,
  signal: AbortSignal,
): Promise<Found> {
  return stack.replacements.stage(spec, input.upload, () =>
    new Unpacking(stack, spec, input, signal).run(),
  );
}
