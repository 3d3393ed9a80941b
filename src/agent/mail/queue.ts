import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../../core/client/transport.ts';
import { MAIL_LIMITS } from '../../core/rules/site-mail.ts';
import { queuedMail, type QueuedMail } from '../../host/mail.ts';
import type { AgentInput } from '../../host/operations.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';

const BATCH = { mails: 100, bytes: MAIL_LIMITS.size };
/** The file's name: its place in the order, its site and its key. */
const NAME = /^(\d+)_(\d+)_([0-9a-f-]{36})$/;

interface Entry {
  readonly name: string;
  readonly key: string;
  readonly size: number;
}

/**
 * Mail on disk, until the server has acknowledged it. Unlike the spool it drops nothing: each site
 * has room of its own, and a site that has filled it is told so.
 */
export class MailQueue {
  private readonly waiting = new Map<number, Entry[]>();
  private last = Date.now();

  constructor(private readonly folder: string) {}

  async load(): Promise<void> {
    for (const name of (await readdir(this.folder)).sort()) {
      const [path, [, number, siteId, key]] = [join(this.folder, name), NAME.exec(name) ?? []];
      if (!key) {
        await rm(path, { force: true });
        continue;
      }
      this.last = Math.max(this.last, Number(number));
      this.remember(Number(siteId), { name, key, size: (await stat(path)).size });
    }
  }

  has(siteId: number): boolean {
    return this.waiting.has(siteId);
  }

  isFull(siteId: number): boolean {
    const entries = this.waiting.get(siteId) ?? [];
    const bytes = entries.reduce((sum, { size }) => sum + size, 0);
    return entries.length >= MAIL_LIMITS.waitingMails || bytes >= MAIL_LIMITS.storedBytes;
  }

  async add(mail: QueuedMail): Promise<void> {
    const [name, text] = [`${++this.last}_${mail.siteId}_${mail.key}`, JSON.stringify(mail)];
    await writeWhole(join(this.folder, name), text, PRIVATE_FILE);
    this.remember(mail.siteId, { name, key: mail.key, size: text.length });
  }

  /** Forgets what is acknowledged, and gives each site's oldest, so that no backlog delays another site. */
  async pull({ acknowledged, except }: AgentInput<'pullMail'>): Promise<QueuedMail[]> {
    await this.forget(acknowledged);
    const mails: QueuedMail[] = [];
    let bytes = 0;
    for (const [siteId, [oldest]] of [...this.waiting]) {
      if (mails.length >= BATCH.mails || bytes >= BATCH.bytes) break;
      if (!oldest || except.includes(siteId)) continue;
      this.sendToBack(siteId);
      bytes += oldest.size;
      mails.push(...(await this.read(oldest)));
    }
    return mails;
  }

  /** A damaged file would otherwise stand in front of its site's mail for ever. */
  private async read({ name, key }: Entry): Promise<QueuedMail[]> {
    const mail = queuedMail.safeParse(
      parseJson((await readIfExists(join(this.folder, name))) ?? ''),
    ).data;
    if (!mail) await this.forget([key]);
    return mail ? [mail] : [];
  }

  private remember(siteId: number, entry: Entry): void {
    const entries = this.waiting.get(siteId) ?? [];
    entries.push(entry);
    this.waiting.set(siteId, entries);
  }

  private sendToBack(siteId: number): void {
    const entries = this.waiting.get(siteId);
    if (entries && this.waiting.delete(siteId)) this.waiting.set(siteId, entries);
  }

  private async forget(keys: readonly string[]): Promise<void> {
    const done: Entry[] = [];
    for (const [siteId, entries] of this.waiting) {
      if (keys.includes(entries[0]?.key ?? '')) done.push(...entries.splice(0, 1));
      if (entries.length === 0) this.waiting.delete(siteId);
    }
    for (const { name } of done) await rm(join(this.folder, name), { force: true });
  }
}
