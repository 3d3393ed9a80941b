import { isIP } from 'node:net';
import * as z from 'zod';
import { flag, wholeNumber } from '../core/api/inputs.ts';
import { currencyCode } from '../core/rules/money.ts';
import { emailAddress, newPassword, shortText } from '../core/rules/names.ts';
import { phpVersion } from '../core/rules/php.ts';
import { planTerms } from '../core/rules/plans.ts';
import { SYSTEM_PATH } from '../system/launch.ts';
import { accountSettings } from './account-settings.ts';
import { backupSettings } from './backup-settings.ts';
import { billingSettings } from './billing-settings.ts';
import { DEFAULT_PLANS } from './default-plans.ts';
import { firewallSettings } from './firewall-settings.ts';
import { installSettings } from './install-settings.ts';
import { joiningSettings } from './joining-settings.ts';
import { malwareSettings } from './malware-settings.ts';
import { replicaSettings } from './replica-settings.ts';
import {
  addressRanges,
  cents,
  hostName,
  port,
  resolvers,
  slug,
  text,
  webUrl,
  words,
} from './setting-values.ts';
import { vulnerabilitySettings } from './vulnerability-settings.ts';

const plan = z.strictObject({
  ...planTerms.shape,
  price: cents.default(0),
  prices: z.record(currencyCode, cents).default({}),
  trialDays: wholeNumber(0, 365).default(0),
});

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
  ...joiningSettings,
  baseDomain: text
    .toLowerCase()
    .transform((domain) => domain.replace(/^\*?\./, '').replace(/\.$/, ''))
    .pipe(z.hostname('The value must be a domain name, such as sites.example.com').max(200))
    .refine((domain) => !isIP(domain), 'The value must be a domain name, and not an address')
    .default('localhost')
    .describe(
      'Sites answer at `<internalName>.<baseDomain>`, and on a further server at `<internalName>.s<id>.<baseDomain>`',
    ),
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
  ...replicaSettings,
  ...installSettings,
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
  forwardSeconds: wholeNumber(1, 90 * 86400)
    .default(2 * 86400)
    .describe('How long a name is still forwarded after a move, once DNS points to the new server'),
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
  wordpressOffline: flag
    .default(false)
    .describe(
      'wordpress.org is asked for no release, update or checksum, and new installs make no requests to other hosts',
    ),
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
  proxies: addressRanges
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
