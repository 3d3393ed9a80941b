import type { SiteMail } from '../api/site-mail.ts';

/** The sizes are in bytes, of the message as PHP hands it over. */
export const MAIL_LIMITS = {
  size: 10_000_000,
  headers: 64_000,
  recipients: 50,
  /** For one site: on its machine, waiting for the relay, and kept to be read. */
  storedBytes: 100_000_000,
  waitingMails: 5000,
  listedMails: 1000,
  listedDays: 30,
} as const;

export const MAIL_ROUTES = ['relay', 'outbox', 'held'] as const;
export type MailRoute = (typeof MAIL_ROUTES)[number];

export const MAIL_ROUTE_WORDS: Record<MailRoute, string> = {
  relay: 'sent',
  outbox: 'only reaches the outbox',
  held: 'held',
};

/** Why nothing that the site sends reaches anyone, if that is so. */
export function mailNotice(site: { mailRoute: MailRoute; state: string }): string | null {
  if (site.mailRoute === 'relay') return null;
  if (site.mailRoute === 'outbox')
    return "This site's mail reaches nobody: the operator has set no mail server, so it stays in the outbox.";
  return site.state === 'production'
    ? "This site's mail is held until it goes live."
    : `The mail of a ${site.state} site is held here instead of being sent.`;
}

export const SENDABLE: readonly SiteMail['status'][] = ['held', 'outbox', 'failed'];

export function whyUnsendable({ status, isKept }: SiteMail): string | undefined {
  if (!SENDABLE.includes(status))
    return 'Only mail that is held, in the outbox or failed can be sent.';
  return isKept ? undefined : 'Its content is no longer kept.';
}
