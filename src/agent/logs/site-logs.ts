import { appendFile, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { LogType } from '../../core/api/logs.ts';
import { Turns } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import { ownLogFiles } from './log-files.ts';
import { LOG_LIMIT, type LogFiles } from './reading.ts';

/** PHP writes its own log, inside the site. */
type OwnLog = Exclude<LogType, 'php'>;

async function appendLines(path: string, lines: readonly string[]): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await appendFile(path, `${lines.join('\n')}\n`, { mode: 0o600 });
  if ((await stat(path)).size > LOG_LIMIT) await rename(path, `${path}.1`);
}

/** The logs that we write about a site. They are outside its folder, so it cannot touch them. */
export class SiteLogs {
  private waiting = new Map<number, Partial<Record<OwnLog, string[]>>>();
  private readonly turns = new Turns();

  constructor(private readonly machine: Machine) {}

  /** Lines are gathered, and written by the next `flush`. */
  append(siteId: number, type: OwnLog, lines: readonly string[]): void {
    const ofSite = this.waiting.get(siteId) ?? {};
    this.waiting.set(siteId, ofSite);
    const gathered = (ofSite[type] ??= []);
    for (const line of lines) gathered.push(line);
  }

  flush(): Promise<void> {
    return this.turns.take('', async () => {
      const batches = this.waiting;
      this.waiting = new Map();
      for (const [siteId, ofSite] of batches) {
        for (const [type, lines] of Object.entries(ofSite) as [OwnLog, string[]][])
          await appendLines(this.pathOf(siteId, type), lines);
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
