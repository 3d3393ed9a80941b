import { randomUUID } from 'node:crypto';
import { HOUR, MINUTE } from '../../core/rules/dates.ts';
import { countOf, printable } from '../../core/rules/text.ts';
import type { QueuedMail } from '../../host/mail.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { SiteLogs } from '../logs/site-logs.ts';
import type { Machine } from '../machine.ts';
import { MailQueue } from './queue.ts';
import { readSubmission } from './submission.ts';

export type Receipt = { readonly key: string } | { readonly refusal: string };

const QUEUE_FULL = "Too much of the site's mail is waiting on its machine.";

/** Decides on each mail that a site hands over, and keeps those that it takes. */
export class PostOffice {
  readonly queue: MailQueue;
  /** By site: a time for each recipient of the last hour. */
  private readonly counted = new Map<number, number[]>();
  private readonly lastRefusal = new Map<number, number>();

  constructor(
    private readonly machine: Machine,
    private readonly logs: SiteLogs,
  ) {
    this.queue = new MailQueue(machine.layout.mail);
  }

  /** Called for one mail of a site at a time. */
  async take(spec: SiteSpec, args: readonly string[], content: Buffer): Promise<Receipt> {
    const submission = readSubmission(args, content);
    const { recipients, subject } = submission;
    const isHeld = spec.onHold === true || spec.staging === true;
    const mail = {
      ...submission,
      key: randomUUID(),
      siteId: spec.id,
      at: new Date().toISOString(),
      isHeld,
    };
    const refusal =
      submission.refusal ??
      this.whyNotNow(spec, recipients.length) ??
      (await this.keep({ ...mail, content: content.toString('base64') }));

    const outcome = refusal ? `refused. ${refusal}` : isHeld ? 'held' : 'taken';
    this.log(spec.id, mail.key, `to ${recipients.join(', ') || 'nobody'} "${subject}" ${outcome}`);
    if (!refusal) return { key: mail.key };
    await this.listRefusal({ ...mail, refusal, content: '' });
    return { refusal };
  }

  log(siteId: number, key: string, text: string): void {
    this.logs.append(siteId, 'mail', [
      `${new Date().toISOString()} mail ${key.slice(0, 8)} ${printable(text)}`,
    ]);
  }

  private recent(siteId: number): number[] {
    return (this.counted.get(siteId) ?? []).filter((at) => at > Date.now() - HOUR);
  }

  private whyNotNow({ id, suspended }: SiteSpec, recipients: number): string | undefined {
    const { siteMailPerHour } = this.machine.settings;
    if (suspended) return 'The site is suspended.';
    if (this.queue.isFull(id)) return QUEUE_FULL;
    return this.recent(id).length + recipients > siteMailPerHour
      ? `The site may send to ${countOf(siteMailPerHour, 'recipient')} an hour.`
      : undefined;
  }

  /** Gives the reason if it could not be kept. */
  private async keep(mail: QueuedMail): Promise<string | undefined> {
    try {
      await this.queue.add(mail);
    } catch (error) {
      this.machine.log.error('A mail could not be stored', error);
      return 'The machine could not store it.';
    }
    this.counted.set(mail.siteId, [
      ...this.recent(mail.siteId),
      ...mail.recipients.map(() => Date.now()),
    ]);
    return undefined;
  }

  /** The log has them all. The list gets one a minute, so that a loop cannot push the real mail out of it. */
  private async listRefusal(mail: QueuedMail): Promise<void> {
    if (
      this.queue.isFull(mail.siteId) ||
      Date.now() - (this.lastRefusal.get(mail.siteId) ?? 0) < MINUTE
    )
      return;
    this.lastRefusal.set(mail.siteId, Date.now());
    await this.queue.add(mail).catch(() => undefined);
  }
}
