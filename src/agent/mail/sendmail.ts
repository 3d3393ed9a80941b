import { MAIL_LIMITS } from '../../core/rules/site-mail.ts';
import type { Machine } from '../machine.ts';
import { AGENT_WAIT_SECONDS } from '../relays.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import script from './sendmail.php?raw';

export const SENDMAIL_PATH = `${HANDED_FOLDER}/bin/sendmail -t -i`;

/** With `-n`, none of the site's PHP settings can break it. */
export function sendmailProgram({ programs }: Machine): Record<string, string> {
  const filled = script
    .replace('LARGEST', `${MAIL_LIMITS.size}`)
    .replace('PATIENCE', `${AGENT_WAIT_SECONDS}`);
  return { sendmail: `#!${programs.php} -n\n${filled}` };
}
