import type { CertificateType } from '../core/api/certificates.ts';
import type { PlanTerms } from '../core/rules/plans.ts';
import { SECURITY_ADDONS, type SecurityAddon } from '../core/rules/security.ts';
import type { LogLevel } from '../system/log.ts';

interface PlanSettings extends PlanTerms {
  readonly price: number;
  readonly prices: Readonly<Record<string, number>>;
  readonly trialDays: number;
}

export interface IssuerSettings {
  readonly directory: string;
  /** ACME's external account binding. */
  readonly binding?: { readonly kid: string; readonly hmacKey: string };
}

export interface CloudflareSettings {
  readonly api: string;
  readonly token: string;
  readonly zone: string;
  readonly origin: string;
  readonly target: string;
  readonly purgesPerMinute: number;
}

export type FeedSource =
  | { readonly file: string }
  | { readonly url: string; readonly key?: string; readonly hours: number };

/** In cents. */
export type AddonPrices = Readonly<
  Record<
    | 'sslPrice'
    | 'wildcardSslPrice'
    | 'acdPrice'
    | 'storagePrice'
    | (typeof SECURITY_ADDONS)[SecurityAddon]['price'],
    number
  >
>;

interface BillingSettings extends AddonPrices {
  readonly billing: boolean;
  readonly addonPrices: Readonly<Record<string, Partial<AddonPrices>>>;
  readonly taxRates: Readonly<Record<string, number>>;
  readonly sellerAddress?: string;
  readonly bankDetails?: string;
  readonly paymentDays: number;
  readonly graceDays: number;
  readonly billingSeconds: number;
  readonly stripe?: {
    readonly api: string;
    readonly secretKey: string;
    readonly webhookSecret: string;
    readonly seconds: number;
  };
}

export interface ServerSettings extends BillingSettings {
  readonly host: string;
  readonly port: number;
  /** A `postgres://` URL, or the path of an SQLite file. */
  readonly database: string;
  /** Encrypts the secrets in the database, and so is kept outside it. */
  readonly secretKey: string;
  readonly databaseConnections: number;
  readonly takeoverSeconds: number;
  readonly drainSeconds: number;
  readonly metricsToken?: string;
  readonly logLevel: LogLevel;
  readonly agentSocket: string;
  /** Used in sites' addresses until the agent has reported its own. */
  readonly httpPort: number;
  readonly httpsPort: number;
  readonly sshPort: number;
  readonly baseDomain: string;
  readonly brandName: string;
  readonly supportUrl?: string;
  readonly plans: readonly PlanSettings[];
  readonly locations: readonly { readonly id: string; readonly name: string }[];
  /** Where this machine stands. */
  readonly location: string;
  readonly adminEmail: string;
  readonly adminPassword?: string;
  readonly publicUrl?: string;
  readonly panelDomain?: string;
  readonly panelSocket: string;
  readonly balancers: readonly string[];
  /** Where the database is saved before it is migrated. */
  readonly upgradesFolder: string;
  readonly dnsServers?: string[];
  readonly issuers: Partial<Record<CertificateType, IssuerSettings>>;
  /** A further root to trust when talking to the issuers, as PEM. */
  readonly acmeCa?: string;
  readonly acmeEmail?: string;
  readonly uploadMegabytes: number;
  readonly proxies: readonly string[];
  readonly cloudflare?: CloudflareSettings;
  readonly cdnAddresses?: string[];
  readonly acmeCaaName: string;

  readonly currency: string;
  readonly currencies: string[];
  readonly signup: boolean;
  readonly manualVerification: boolean;
  readonly requireMfa: 'nobody' | 'staff' | 'everyone';
  readonly freeBolts: number;
  readonly archiveDays: number;
  readonly auditDays: number;
  readonly forwardSeconds: number;
  /** `HH:MM` in UTC, or `off`. */
  readonly backupTime: string;
  readonly termsUrl?: string;
  readonly learningUrl?: string;
  readonly feedbackUrl?: string;
  readonly cannyKey?: string;
  readonly chatwootUrl?: string;
  readonly chatwootWebsiteToken?: string;
  readonly chatwootIdentityToken?: string;
  readonly sms: 'none' | 'outbox' | 'twilio';
  readonly twilioApi: string;
  readonly twilioSid?: string;
  readonly twilioToken?: string;
  readonly twilioFrom?: string;

  readonly alertEmails?: string[];
  readonly alertWebhook?: string;
  readonly alertSeconds: number;
  readonly lowDiskPercent: number;
  readonly smtpUrl?: string;
  readonly mailFrom?: string;
  readonly siteMailDomain?: string;
  readonly wordpressApi: string;
  readonly wordpressOffline: boolean;
  readonly feedSource?: FeedSource;
}
