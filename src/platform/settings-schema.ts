import { isIP } from 'node:net';
import * as z from 'zod';
import { flag, oneOf, wholeNumber } from '../core/api/inputs.ts';
import { currencyCode } from '../core/rules/money.ts';
import { emailAddress, newPassword, shortText } from '../core/rules/names.ts';
import { phpVersion } from '../core/rules/php.ts';
import { limit, planTerms } from '../core/rules/plans.ts';
import { SYSTEM_PATH } from '../system/launch.ts';
import { DEFAULT_PLANS } from './default-plans.ts';
import { firewallSettings } from './firewall-settings.ts';
import { malwareSettings } from './malware-settings.ts';
import { vulnerabilitySettings } from './vulnerability-settings.ts';

const text = z.string('The value must be text').trim().min(1, 'The value cannot be empty');
const port = wholeNumber(0, 65535);
const webUrl = text.pipe(
  z.url({ protocol: /^https?$/, error: 'The value must be an http or https URL' }),
);
const slug = text
  .toLowerCase()
  .regex(/^[a-z0-9-]+$/, 'An id may hold only letters, digits and hyphens');

const cents = wholeNumber(0, 2 ** 31 - 1);

function isResolver(server: string): boolean {
  const [, bracketed, plain] = /^(?:\[(.+)\]|([\d.]+)):[1-9]\d{0,4}$/.exec(server) ?? [];
  return isIP(bracketed ?? plain ?? server) !== 0;
}

const words = z.union([
  text.transform((list) => list.split(/[\s,]+/).filter(Boolean)),
  z.array(text),
]);
const resolvers = words.refine(
  (servers) => servers.length > 0 && servers.every(isResolver),
  'The value must be IP addresses, such as 192.0.2.1 or 192.0.2.1:5353',
);
function isRange(range: string): boolean {
  const [address = '', bits = '0', ...more] = range.split('/');
  return (
    isIP(address) !== 0 &&
    more.length === 0 &&
    /^\d+$/.test(bits) &&
    Number(bits) <= (isIP(address) === 4 ? 32 : 128)
  );
}

const hostName = text
  .toLowerCase()
  .transform((name) => name.replace(/\.$/, ''))
  .pipe(z.hostname('The value must be a domain name'));

const plan = z.strictObject({
  ...planTerms.shape,
  price: cents.default(0),
  prices: z.record(currencyCode, cents).default({}),
  trialDays: wholeNumber(0, 365).default(0),
});

const accountSettings = {
  signup: flag
    .default(true)
    .describe('Anyone may sign up. If off, only those who are invited to a Bolt'),
  termsUrl: webUrl.optional().describe('The terms that sign-up asks people to accept'),
  manualVerification: flag.default(false).describe('Staff verify every new account'),
  requireMfa: oneOf(['nobody', 'staff', 'everyone'])
    .default('nobody')
    .describe('Who must use MFA: `nobody`, `staff` or `everyone`'),
  otherCurrencies: words
    .transform((codes) => codes.map((code) => code.toUpperCase()))
    .refine(
      (codes) => codes.every((code) => currencyCode.safeParse(code).success),
      'The value must be codes such as EUR',
    )
    .default([])
    .describe('Those that an account may choose besides `currency`'),
  freeBolts: limit
    .default(3)
    .describe('How many Bolts on the plan `free` an account may have; -1 for no limit'),
  archiveDays: wholeNumber(1, 365).default(14).describe('How long a deleted Bolt can be restored'),
  smsToOutbox: flag
    .default(false)
    .describe('Without Twilio, keep the phone step of sign-up and put its codes in the outbox'),
  twilioSid: text
    .regex(/^\w+$/, "The value must be the account's SID")
    .optional()
    .describe("Twilio's account SID. With it, sign-up has its phone step"),
  twilioToken: text
    .regex(/^[!-~]+$/, 'The value must be the token')
    .optional()
    .describe('Its auth token'),
  twilioFrom: text.optional().describe("The sender's number, or a messaging service's SID"),
  twilioApi: webUrl.default('https://api.twilio.com').describe("Twilio's API"),
  chatwootUrl: webUrl.optional().describe("A Chatwoot server, for customers' chat support"),
  chatwootWebsiteToken: text.optional().describe("Its inbox's website token"),
  chatwootIdentityToken: text.optional().describe("Its inbox's identity token"),
  feedbackUrl: webUrl.optional().describe('The feedback portal, for the profile menu'),
  cannyKey: text
    .optional()
    .describe(
      "Canny's private key for single sign-on. Give Canny the panel's `/sso` as its login page",
    ),
  learningUrl: webUrl.optional().describe('Where "Start learning" in the profile menu leads'),
};

const backupSettings = {
  backupRepository: text
    .refine(
      (place) => /^(sftp:(\/\/)?[\w.@[]|s3:\w)/.test(place) || !/^[a-z0-9]+:/i.test(place),
      'The value must be a folder, sftp:user@host:/path, or s3:https://host/bucket',
    )
    .optional()
    .describe(
      'Where backups go: a folder, `sftp:user@host:/path` or `s3:https://host/bucket`. By default the folder `<data>-backups`',
    ),
  backupSshKeyFile: text.optional().describe('The private key for an SFTP repository'),
  backupS3AccessKey: text.optional().describe('The access key for an S3 repository'),
  backupS3SecretKey: text.optional().describe("That access key's secret"),
  backupS3Region: text.optional().describe("The bucket's region, if the service needs it"),
  backupTime: text
    .toLowerCase()
    .regex(/^(off|([01]?\d|2[0-3]):[0-5]\d)$/, 'The value must be a time such as 02:30, or off')
    .default('02:00')
    .describe('When nightly backups start, in UTC, or `off`'),
};

const billingSettings = {
  billing: z
    .preprocess((value) => ({ on: true, off: false })[String(value).toLowerCase()] ?? value, flag)
    .default(true)
    .describe('`off` bills nobody, and takes prices, invoices and their screens away'),
  storagePrice: cents.default(500).describe('10 GB of extra storage, in cents a month'),
  firewallPrice: cents.default(1500).describe('The web firewall, in cents a month for a domain'),
  malwarePrice: cents
    .default(1000)
    .describe('Malware scan and cleanup, in cents a month for a site'),
  vulnerabilitiesPrice: cents
    .default(500)
    .describe('Vulnerability protection, in cents a month for a site'),
  addonPrices: z
    .record(
      currencyCode,
      z
        .strictObject({
          sslPrice: cents,
          wildcardSslPrice: cents,
          acdPrice: cents,
          storagePrice: cents,
          firewallPrice: cents,
          malwarePrice: cents,
          vulnerabilitiesPrice: cents,
        })
        .partial(),
    )
    .default({})
    .describe("The add-ons' prices in other currencies, as `EUR: { sslPrice: 8900 }`"),
  taxRates: z
    .record(
      text.toUpperCase().regex(/^([A-Z]{2}|OTHER)$/),
      z.coerce.number().min(0).max(100),
      'The value must be percent by country, as NO: 25',
    )
    .default({})
    .describe("Percent by the owner's country, as `NO: 25`. `other` is for the rest"),
  sellerAddress: text
    .optional()
    .describe("The provider's name, address and VAT number on invoices; `brandName` if unset"),
  bankDetails: text.optional().describe('Where customers send a bank transfer'),
  paymentDays: wholeNumber(1, 365).default(14).describe('From an invoice to its due date'),
  graceDays: wholeNumber(0, 365)
    .default(7)
    .describe('From the due date until the account is blocked'),
  billingSeconds: wholeNumber(1, 86400)
    .default(10)
    .describe('How often the billing run looks for what is due'),
  stripeSecretKey: text
    .regex(/^[!-~]+$/, 'The value must be the key')
    .optional()
    .describe('With it, customers can pay by card'),
  stripeWebhookSecret: text
    .optional()
    .describe('The signing secret of the endpoint `/v1/billing/stripe-webhook`'),
  stripeApi: webUrl.default('https://api.stripe.com').describe("Stripe's API"),
  stripeSeconds: wholeNumber(1, 80).default(20).describe('How long Stripe may take to answer'),
};

/** Each key is also a variable: `httpPort` is PANEL_HTTP_PORT. The docs are made from this. */
export const settingsSchema = z.strictObject({
  data: text.optional().describe('The data folder'),
  host: text
    .transform((host) => (host === 'localhost' ? '127.0.0.1' : host))
    .pipe(z.union([z.ipv4(), z.ipv6()], 'The value must be an IP address, such as 0.0.0.0'))
    .default('127.0.0.1')
    .describe('The address that the panel and the sites listen on'),
  port: port.default(4400).describe('The port of the panel and the API; 0 takes a free one'),
  httpPort: port.default(8080).describe("The sites' HTTP port; 0 takes a free one"),
  httpsPort: port.default(8443).describe("The sites' HTTPS port; 0 takes a free one"),
  sshPort: port.default(2222).describe("The sites' SSH port; 0 takes a free one"),
  baseDomain: text
    .toLowerCase()
    .transform((domain) => domain.replace(/^\*?\./, '').replace(/\.$/, ''))
    .pipe(z.hostname('The value must be a domain name, such as sites.example.com').max(200))
    .default('localhost')
    .describe('Sites answer at `<internalName>.<baseDomain>`'),
  publicIp: text
    .pipe(z.ipv4('The value must be an IPv4 address'))
    .optional()
    .describe("What domains must point to, where that is not the machine's own address"),
  publicIpv6: text
    .pipe(z.ipv6('The value must be an IPv6 address'))
    .optional()
    .describe('The same for IPv6'),
  publicUrl: webUrl
    .optional()
    .describe("The web panel's address, for links in mail. No site may take its name"),
  databaseUrl: text
    .regex(/^postgres(ql)?:\/\//, 'The value must start with postgres://')
    .optional()
    .describe('A PostgreSQL URL. Without it, the data is in SQLite in the data folder'),
  adminEmail: emailAddress.default('admin@panel.localhost').describe("The first admin's address"),
  adminPassword: newPassword.optional().describe("The first admin's password; random if unset"),
  brandName: shortText.default('Bolt Panel').describe('The name that the web panel shows'),
  supportUrl: webUrl.optional().describe("Where the web panel's Help link leads"),
  ...accountSettings,
  plans: z
    .array(plan)
    .min(1)
    .prefault(DEFAULT_PLANS as z.input<typeof plan>[])
    .describe('The catalogue; the first is the default'),
  locations: z
    .array(z.strictObject({ id: slug, name: shortText }))
    .min(1)
    .default([{ id: 'local', name: 'This machine' }])
    .describe(
      'Where Bolts can be hosted. An id that ends in a country code, as `oslo-no`, gets a flag',
    ),
  location: slug.optional().describe("This machine's location; the first if unset"),
  dnsServers: resolvers
    .optional()
    .describe("The resolvers that DNS checks ask, with commas between; the machine's own if unset"),
  acmeDirectory: webUrl
    .default('https://acme-v02.api.letsencrypt.org/directory')
    .describe('The ACME directory of free certificates. Ordering accepts its terms'),
  acmeCaFile: text
    .optional()
    .describe('A PEM file with a further root to trust for ACME directories'),
  acmeEmail: emailAddress.optional().describe('The contact given to certificate authorities'),
  acmeCaaName: hostName
    .default('letsencrypt.org')
    .describe('The name of that authority in CAA records'),
  sectigoDirectory: webUrl
    .default('https://acme.sectigo.com/v2/DV')
    .describe("Sectigo's ACME directory"),
  sectigoEabKid: text
    .optional()
    .describe("The key id of Sectigo's external account binding. Setting it offers Sectigo"),
  sectigoEabKey: text.optional().describe('Its HMAC key'),
  namecheapDirectory: webUrl
    .optional()
    .describe("Namecheap's ACME directory. Setting it offers Namecheap"),
  namecheapEabKid: text.optional().describe('The key id of its external account binding'),
  namecheapEabKey: text.optional().describe('Its HMAC key'),
  currency: currencyCode.default('USD').describe('The currency of prices'),
  sslPrice: cents.default(9900).describe('A paid certificate, in cents a year'),
  wildcardSslPrice: cents.default(29900).describe('A paid wildcard certificate, in cents a year'),
  acdPrice: cents.default(29900).describe('Accelerated Domains, in cents a month'),
  ...billingSettings,
  ...backupSettings,
  ...firewallSettings,
  ...vulnerabilitySettings,
  cdnAddresses: words
    .refine(
      (addresses) => addresses.every((address) => isIP(address) !== 0),
      'The value must be IP addresses',
    )
    .optional()
    .describe(
      "The CDN's static IPv4 and IPv6 addresses. If unset, the site's own; with Cloudflare, none",
    ),
  cloudflareToken: text
    .optional()
    .describe('An API token for the zone. With it, new CDN orders go to Cloudflare for SaaS'),
  cloudflareZone: text
    .regex(/^\w+$/, "The value must be the zone's id")
    .optional()
    .describe("The zone's id"),
  cloudflareOrigin: hostName
    .optional()
    .describe('The fallback origin: a proxied name in the zone that leads to the edge'),
  cloudflareTarget: hostName
    .optional()
    .describe('The name that customers point a CNAME to; the origin if unset'),
  cloudflarePurgesPerMinute: wholeNumber(1, 3000)
    .default(5)
    .describe("The plan's limit for purges by tag, host and prefix"),
  cloudflareApi: webUrl
    .default('https://api.cloudflare.com/client/v4')
    .describe("Cloudflare's API"),
  smtpUrl: text
    .pipe(z.url({ protocol: /^smtps?$/, error: 'The value must be an smtp:// or smtps:// URL' }))
    .optional()
    .describe('As `smtps://user:password@host`. Without it, mail stays in the outbox'),
  mailFrom: emailAddress
    .optional()
    .describe("The sender of mail; the first admin's address if unset"),
  siteMailDomain: text
    .toLowerCase()
    .pipe(z.hostname('The value must be a domain name, such as mail.example.com').max(200))
    .optional()
    .describe(
      'Sites send as `<internalName>@` this. If unset, the domain of `mailFrom`, or else `baseDomain`',
    ),
  siteMailPerHour: wholeNumber(0, 100_000)
    .default(200)
    .describe('How many recipients one site may send to in an hour'),
  alertEmails: words
    .transform((addresses) => (addresses.join() === 'none' ? [] : addresses))
    .pipe(z.array(emailAddress))
    .optional()
    .describe("Who gets staff's alerts by mail, or `none`; every admin if unset"),
  alertWebhook: webUrl.optional().describe('Where alerts are posted as JSON'),
  alertSeconds: wholeNumber(1, 3600)
    .default(15)
    .describe('How often the cloud is looked over for alerts'),
  lowDiskPercent: wholeNumber(0, 100)
    .default(10)
    .describe('A server with less of its disk free raises an alert'),
  wordpressSource: text
    .default('latest')
    .describe('`latest` (wordpress.org), `debian`, or a folder, archive or URL'),
  wordpressApi: webUrl
    .default('https://api.wordpress.org')
    .describe('Where `latest`, and updates of vulnerable components, are looked up'),
  wordpressOffline: flag.default(false).describe('New installs make no requests to other hosts'),
  ...malwareSettings,
  phpIdleSeconds: wholeNumber(1, 86400)
    .default(300)
    .describe("How long a site's PHP stays up unused"),
  cronSeconds: wholeNumber(1, 86400)
    .default(3600)
    .describe('How long one run of a cronjob may take'),
  uploadMegabytes: wholeNumber(1, 2 ** 20)
    .default(2048)
    .describe('The largest dump or packed folder that can be sent to the API'),
  phpRuntimes: z
    .array(
      z.strictObject({
        version: phpVersion,
        folder: text.regex(/^\/[^:]*$/, 'The value must be an absolute path'),
      }),
    )
    .default([])
    .describe(
      "Further PHP versions, besides the distribution's. Each `folder` holds `bin/php` and `sbin/php-fpm`",
    ),
  probeSeconds: wholeNumber(1, 3600).default(60).describe("How often each site's uptime is probed"),
  storageSeconds: wholeNumber(1, 3600)
    .default(1800)
    .describe("How often each site's disk use is measured"),
  proxies: words
    .refine(
      (ranges) => ranges.every(isRange),
      'The value must be addresses or ranges, such as 192.0.2.0/24',
    )
    .default([])
    .describe(
      "The proxies in front of the edge, such as Cloudflare's ranges. Only they can name a visitor's address",
    ),
  proxyHeader: text
    .regex(/^[A-Za-z][\w-]*$/, "The value must be a header's name")
    .default('CF-Connecting-IP')
    .describe('The header in which those proxies name it'),
  cacheMegabytes: wholeNumber(16, 2 ** 20)
    .default(256)
    .describe('The memory for cached pages'),
  uidBase: wholeNumber(1000, 2_000_000_000)
    .default(1_900_000_000)
    .describe('As root: the first of the numeric user ids that daemons and sites get'),
  programPath: text
    .default(SYSTEM_PATH)
    .describe("The folders in which the stack's programs are found"),
});

export type SettingValues = z.output<typeof settingsSchema>;
