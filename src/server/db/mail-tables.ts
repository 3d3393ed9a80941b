import type { SiteMail } from '../../core/api/site-mail.ts';
import type { Json, Row, Sealed, Time } from './columns.ts';

export interface MailTables {
  site_mails: Row & {
    site_id: number;
    mail_key: string;
    status: SiteMail['status'];
    sender: string;
    bounce_to: string;
    recipients: Json;
    /** Those whom the relay has not taken it for. */
    unsent: Json;
    /** Those of them whom it has refused for good. */
    rejected: Json;
    subject: string;
    search_key: string;
    size: number;
    attempts: number;
    send_after: Time;
    error: string | null;
    /** The message as it is sent, in base64. */
    content: Sealed | null;
  };
}
