import type { Generated } from 'kysely';
import type { Customer } from '../../core/api/account.ts';
import type { UserInfo } from '../../core/api/auth.ts';
import type { Member } from '../../core/api/members.ts';
import type { Transfer } from '../../core/api/transfers.ts';
import type { UserRole } from '../../core/rules/roles.ts';
import type { Flag, Json, Row, Sealed, Time } from './columns.ts';

export interface AccountTables {
  customers: Row & {
    name: string;
    is_provider: Flag;
    account_type: Customer['accountType'] | null;
    currency: string | null;
    details: Json | null;
    had_trial: Generated<Flag>;
    /** Null leaves it to whether the customer has a saved card. */
    use_checkout: Flag | null;
    stripe_customer: string | null;
    stripe_card: string | null;
  };
  /** Those who have not followed their link yet. */
  signups: Row & { email: string; hash: string; person: Json; expires_at: Time };
  recovery_codes: Row & { user_id: number; hash: string };
  pictures: Row & { user_id: number; name: string; /** In base64. */ content: string };
  transfers: Row & {
    bolt_id: number;
    from_customer_id: number;
    from_email: string;
    to_user_id: number;
    token: Sealed;
    hash: string;
    status: Exclude<Transfer['status'], 'expired'>;
    expires_at: Time;
  };
  users: Row & {
    customer_id: number;
    email: string;
    name: string;
    name_key: string;
    /** Of the customer's company, for the search index. */
    company_key: string | null;
    role: UserRole;
    password_hash: string;
    mobile: string | null;
    country: string | null;
    picture_key: string | null;
    signup_state: Generated<UserInfo['signup_state']>;
    phone_skipped: Generated<Flag>;
    /** The code and its expiry. */
    sms_code: Sealed | null;
    totp_secret: Sealed | null;
    totp_pending: Sealed | null;
    /** The time step of the last code that was taken. */
    totp_step: Generated<number>;
  };
  credentials: Row & {
    kind: 'session' | 'token' | 'link' | 'mfa' | 'reset' | 'email';
    ip: string | null;
    hash: string;
    user_id: number;
    name: string;
    name_key: string;
    read_only: Flag;
    bolt_id: number | null;
    site_id: number | null;
    expires_at: Time;
    last_used_at: Time | null;
  };
  /** An invitation has the address and the expiry in place of a user. */
  bolt_members: Row & {
    bolt_id: number;
    user_id: number | null;
    invited_email: string | null;
    expires_at: Time | null;
    role: Member['role'];
    site_ids: Json | null;
  };
  /** It is a user's or a site's, never both. */
  ssh_keys: Row & {
    user_id: number | null;
    site_id: number | null;
    line: string;
    comment: string;
    added_by: number | null;
    key_type: string;
    bits: number;
  };
  drafts: { user_id: number; flow: string; state: Json };
}
