import { isAscii } from 'node:buffer';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { nameKey, printable } from '../../core/rules/text.ts';
import { envelopeAddress } from '../../system/mail/message.ts';
import type { ServerSettings } from '../settings.ts';

const PATIENCE = 15 * SECOND;
/** A relay that is given up on while it scans a message may send it all the same. */
const PATIENCE_FOR_ANSWER = 2 * MINUTE;

interface SmtpError {
  readonly code?: string;
  readonly command?: string;
  readonly response?: string;
  readonly responseCode?: number;
  readonly recipient?: string;
  readonly rejectedErrors?: readonly SmtpError[];
}

export interface Failure {
  readonly recipient: string;
  readonly isFinal: boolean;
  /** For the site's owner, so it says nothing of the relay's address or login. */
  readonly reason: string;
}

function failureOf(
  recipient: string,
  { code, command = '', response, responseCode = 0 }: SmtpError,
): Failure {
  // 530 asks for a login. That is the operator's to mend, and the mail is then still wanted.
  const isAboutMail =
    response !== undefined && responseCode !== 530 && /^(MAIL FROM|RCPT TO|DATA)$/.test(command);
  const trouble =
    code === 'EAUTH' || responseCode === 530
      ? "refuses the platform's login"
      : `cannot be reached (${code ?? 'no answer'})`;
  return {
    recipient,
    isFinal: isAboutMail && responseCode >= 500,
    reason: isAboutMail
      ? `The mail server answered: ${printable(response).slice(0, 300)}`
      : `The mail server ${trouble}.`,
  };
}

/** Gives the recipients whom the relay did not take it for. */
export async function handToRelay(
  { smtpUrl }: ServerSettings,
  from: string,
  to: string[],
  raw: Buffer,
): Promise<Failure[]> {
  const { createTransport } = await import('nodemailer');
  const transport = createTransport({
    url: smtpUrl,
    connectionTimeout: PATIENCE,
    greetingTimeout: PATIENCE,
    socketTimeout: PATIENCE_FOR_ANSWER,
  });
  const envelope = { from, to, size: raw.length, use8BitMime: !isAscii(raw) };
  const { rejectedErrors = [], error } = await transport.sendMail({ envelope, raw }).then(
    (sent) => ({ rejectedErrors: (sent as SmtpError).rejectedErrors, error: undefined }),
    (error: SmtpError) => ({ rejectedErrors: error.rejectedErrors, error }),
  );
  // nodemailer may respell an address.
  const spelling = (address = ''): string => nameKey(envelopeAddress(address) ?? address);
  return to.flatMap((recipient) => {
    const cause =
      rejectedErrors.find((rejected) => spelling(rejected.recipient) === spelling(recipient)) ??
      error;
    return cause ? failureOf(recipient, cause) : [];
  });
}
