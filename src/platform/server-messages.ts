import type { ServerSettings } from '../server/settings.ts';
import type { FirstAdmin } from '../server/users/first-admin.ts';

/** What `panel serve` sends its server process. It travels over IPC, since it holds secrets. */
export interface ServerOrder {
  /** With `api`, only the web panel is served, in front of that server. */
  readonly serves:
    ServerSettings | { readonly host: string; readonly port: number; readonly api: string };
  readonly webFolder: string;
  readonly uid?: number;
}

export interface ServerStarted {
  readonly url: string;
  readonly firstAdmin?: FirstAdmin;
}

export type ServerAnswer = ServerStarted | { readonly error: string };
