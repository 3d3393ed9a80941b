import { resolve } from 'node:path';
import Conf from 'conf';
import { messageOf } from '../core/rules/text.ts';
import { NoMatchError } from './errors.ts';
import type { Environment } from './io.ts';
import { systemKeychain, type Keychain } from './keychain.ts';

/** A server and a sign-in on it, kept under a name. */
export interface Context {
  readonly name: string;
  readonly url: string;
  readonly email?: string;
  /** Here only where there is no keychain. */
  readonly token?: string;
  readonly inKeychain?: boolean;
}

interface Stored {
  current?: string;
  contexts?: Context[];
}

function openConfig(folder: string | undefined): Conf<Stored> {
  try {
    const cwd = folder ? resolve(folder) : undefined;
    return new Conf({ projectName: 'bolt-panel', projectSuffix: '', cwd, configFileMode: 0o600 });
  } catch (error) {
    const fix = 'Mend or delete config.json in the config folder, or set PANEL_CONFIG_DIR.';
    throw new Error(`The CLI's config cannot be read: ${messageOf(error)}. ${fix}`, {
      cause: error,
    });
  }
}

export class Contexts {
  private readonly config: Conf<Stored>;
  private readonly keychain?: Keychain;

  constructor(env: Environment, keychain = systemKeychain) {
    this.config = openConfig(env.PANEL_CONFIG_DIR);
    // A config that was moved, as in CI, keeps its tokens with it.
    this.keychain = env.PANEL_CONFIG_DIR ? undefined : keychain;
  }

  all(): Context[] {
    return this.config.get('contexts') ?? [];
  }

  find(name: string | undefined): Context | undefined {
    return this.all().find((context) => context.name === name);
  }

  get(name: string): Context {
    const context = this.find(name);
    if (context) return context;
    throw new NoMatchError(`There is no context "${name}". See \`panel context list\`.`);
  }

  current(): Context | undefined {
    return this.find(this.config.get('current'));
  }

  use(name: string): void {
    this.config.set('current', this.get(name).name);
  }

  async tokenOf({ name, token, inKeychain }: Context): Promise<string | undefined> {
    return inKeychain ? this.keychain?.read(name) : token;
  }

  async signIn({ name, url, email }: Context, token: string): Promise<void> {
    const inKeychain = await this.keychain?.save(name, token);
    this.replace(name, { name, url, email, ...(inKeychain ? { inKeychain } : { token }) });
  }

  async signOut({ name, url, email, inKeychain }: Context): Promise<void> {
    if (inKeychain) await this.keychain?.remove(name);
    this.replace(name, { name, url, email });
  }

  async remove(name: string): Promise<void> {
    await this.signOut(this.get(name));
    this.replace(name);
    if (this.config.get('current') === name) this.config.delete('current');
  }

  private replace(name: string, context?: Context): void {
    const others = this.all().filter((other) => other.name !== name);
    this.config.set('contexts', context ? [...others, context] : others);
  }
}
