import { appendFile, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { LogType } from '../../core/api/logs.ts';
import { Turns } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import { ownLogFiles } from './log-files.ts';
import { LOG_LIMIT, type LogFiles } from './reading.ts';

/** PHP writes its own log, inside the site. */
type OwnLog = Exclude<LogType, 'php'>;

/** The logs that we write about a site. They are outside its folder, so it cannot touch them. */
export class SiteLogs {
  private waiting = new Map<string, string[]>();
  private readonly turns = new Turns();

  constructor(private readonly machine: Machine) {}

  /** Lines are gathered, and written by the next `flush`. */
  append(siteId: number, type: OwnLog, lines: readonly string[]): void {
    const path = this.pathOf(siteId, type);
    const gathered = this.waiting.get(path) ?? [];
    this.waiting.set(path, gathered);
    for (const line of lines) gathered.push(line);
  }

  flush(): Promise<void> {
    return this.turns.take('', async () => {
      const batches = this.waiting;
      this.waiting = new Map();
      for (const [path, lines] of batches) {
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        await appendFile(path, `${lines.join('\n')}\n`, { mode: 0o600 });
        if ((await stat(path)).size > LOG_LIMIT) await rename(path, `${path}.1`);
      }
    });
  }

  async remove(siteId: number): Promise<void> {
    await this.flush();
    await rm(dirname(this.pathOf(siteId, 'access')), { recursive: true, force: true });
  }

  async files(siteId: number, type: OwnLog): Promise<LogFiles> {
    await this.flush();
    return ownLogFiles(this.pathOf(siteId, type));
  }

  private pathOf(siteId: number, type: OwnLog): string {
    return join(this.machine.layout.siteLogs, `${siteId}`, `${type}.log`);
  }
}
