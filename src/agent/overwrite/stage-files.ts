import { NEEDS_A_DATABASE, NO_MULTISITE } from '../../core/rules/overwrite.ts';
import { legacyFolder, sitePaths } from '../../core/rules/site-paths.ts';
import type { AgentOutput, StreamInput } from '../../host/operations.ts';
import type { DatabaseSpec, SiteSpec } from '../../host/specs.ts';
import { outputOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import { chore, STAGES } from '../replace/stage.ts';
import { requireSite } from '../require-site.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import { handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import { pointWordpress, readWordpress } from '../wordpress/config.ts';
import flattenScript from './flatten.php?raw';
import { pointDotenv } from './point-dotenv.ts';
import type { FileSource } from './sources.ts';

export const NO_MOVE = { urls: [], paths: [] };
const WHOLE_SITE = ['site', 'home', 'deploy'];

// WordPress looks beside itself, and one folder up. Prints the one that it has taken.
const COPY_CONFIG = `for path in site/public/wp-config.php site/wp-config.php; do
  if [ -f "$1/$path" ]; then mkdir -p "$2/site/public" && cp -Lp -- "$1/$path" "$2/$path" && printf %s "$path"; exit; fi
done`;

type Input = StreamInput<'receiveStaging'>;

/** One call of `stageFiles`, in the staged folder of the site that is to be overwritten. */
class Staging {
  constructor(
    private readonly stack: Stack,
    private readonly spec: SiteSpec,
    private readonly input: Input,
    private readonly folder: string,
    private readonly source: FileSource | undefined,
  ) {}

  async run(): Promise<string[]> {
    const { files, path, move, fallback } = this.input;
    // A site's own wp-config.php may lie behind links, so it gets its login once it is in place.
    if (files && !move) return path === undefined ? this.asItWas() : this.one(path);
    const paths = !files
      ? await this.config(fallback)
      : path === undefined
        ? await this.all()
        : await this.one(path);
    if (paths.length > 0) await this.point();
    return paths;
  }

  /** With its home folder, and its releases behind their links. */
  private async asItWas(): Promise<string[]> {
    await this.fetch();
    await this.script(
      'cd "$1"; for name in site home deploy; do [ -L $name ] || mkdir -p $name; done',
      this.folder,
    );
    return WHOLE_SITE;
  }

  private async all(): Promise<string[]> {
    await this.fetch();
    await this.flatten();
    return ['site'];
  }

  private async flatten(): Promise<void> {
    const { machine, sandboxes } = this.stack;
    const { origin } = this.input;
    await handToSite(machine, this.spec, { 'flatten.php': flattenScript });
    const args = [
      '-n',
      `${HANDED_FOLDER}/flatten.php`,
      this.folder,
      sitePaths(origin).root,
      legacyFolder(origin),
    ];
    await this.script('[ -L "$1/site" ] || mkdir -p "$1/site"', this.folder);
    outputOf(
      'Following the links',
      await sandboxes.tryRun(this.spec, { chore: true, program: machine.programs.php, args }),
    );
  }

  private async one(path: string): Promise<string[]> {
    const isThere = async (test: string): Promise<boolean> =>
      (await this.stack.sandboxes.tryRun(this.spec, chore(test, `${this.folder}/site/${path}`)))
        .code === 0;
    await this.fetch(path);
    // After an atomic deploy it lies behind links, which restic does not follow.
    if (
      !(await isThere(
        `[ -e "$1" -a ! -L "$1" ] && [[ "$(realpath -- "$1")" = *${STAGES}/*/new/site/* ]]`,
      ))
    ) {
      if (!this.source?.comesWhole) {
        await this.script('chmod -R u+rwX -- "$1" && find "$1" -mindepth 1 -delete', this.folder);
        await this.fetch();
      }
      await this.flatten();
    }
    // Through a link that leads out of the stage, the path would be a live one.
    const isStaged = `[ -e "$1" -o -L "$1" ] && [[ "$(readlink -- "$1")" != */deploy/shared/* && "$(realpath -- "$(dirname -- "$1")")" = *${STAGES}/* ]]`;
    if (!(await isThere(isStaged))) throw new CustomerFault(`The backup has no ${path}.`);
    return [`site/${path}`];
  }

  /** The site's own wp-config.php, where it is to use another database from now on. */
  private async config(database: string | undefined): Promise<string[]> {
    if (database === undefined) return [];
    const path = await this.script(COPY_CONFIG, sitePaths(this.spec.key).root, this.folder);
    return path ? [path] : [];
  }

  private async point(): Promise<void> {
    const { files, move, databases, fallback } = this.input;
    const site = `${this.folder}/site`;
    const config = await readWordpress(this.stack, this.spec, site);
    if (files && move)
      await pointDotenv(this.stack.sandboxes, this.spec, site, move, (name) =>
        this.successorOf(name, config?.databaseName === undefined),
      );
    if (!config) return;
    if (move && config.multisite) throw new CustomerFault(NO_MULTISITE);
    const name =
      (files ? databases.find(({ from }) => from === config.databaseName)?.to : undefined) ??
      fallback;
    const login = this.spec.databases.find((database) => database.name === name);
    if (move && !login) throw new CustomerFault(NEEDS_A_DATABASE);
    await pointWordpress(this.stack, this.spec, site, login, (files ? move : undefined) ?? NO_MOVE);
  }

  /** Its copy. For a site's main database that is not copied, the target's own. */
  private successorOf(name: string, isMain: boolean): DatabaseSpec | undefined {
    const { databases: copied, fallback } = this.input;
    const own = this.spec.databases;
    const sole = copied.length === 0 && own.length === 1 ? own[0]?.name : undefined;
    const isGiven = own.some((database) => database.name === name);
    const to =
      copied.find(({ from }) => from === name)?.to ?? (isMain && !isGiven && (fallback ?? sole));
    return own.find((database) => database.name === to);
  }

  private fetch(path?: string): Promise<void> {
    if (!this.source) throw new Error('The files have no source.');
    return this.source.fetch(this.spec, this.folder, path);
  }

  private script(script: string, ...args: string[]): Promise<string> {
    return this.stack.sandboxes.run(this.spec, chore(script, ...args));
  }
}

export async function stageFrom(
  stack: Stack,
  input: Input,
  source: FileSource | undefined,
): Promise<AgentOutput<'stageFiles'>> {
  const spec = requireSite(stack, input.siteId);

  const paths = await stack.replacements.stage(spec, input.key, (folder) =>
    new Staging(stack, spec, input, folder, source).run(),
  );
  return { paths };
}
