import { HOUR } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { issueOneTime } from '../auth/credentials.ts';
import type { RowOf } from '../db/schema.ts';
import { linkTo, mailTo, type Letter } from '../mail/outbox.ts';
import type { Services } from '../services.ts';

const RESET_HOURS = 3;

export async function mailResetLink(
  services: Services,
  user: RowOf<'users'>,
  { subject, paragraphs }: Letter,
): Promise<void> {
  const token = await issueOneTime(services, 'reset', user.id, RESET_HOURS * HOUR);
  await mailTo(services, user.email, {
    subject,
    paragraphs: [
      ...paragraphs,
      `This link sets a new password. It works once, within ${RESET_HOURS} hours.`,
      linkTo(services, `${webPaths.resetPassword}?token=${token}`),
    ],
  });
}
