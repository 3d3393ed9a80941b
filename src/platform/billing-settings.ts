import * as z from 'zod';
import { flag, wholeNumber } from '../core/api/inputs.ts';
import { currencyCode } from '../core/rules/money.ts';
import { cents, text, webUrl } from './setting-values.ts';

const SWITCH = new Map([
  ['on', true],
  ['off', false],
]);

export const billingSettings = {
  billing: z
    .preprocess(
      (value) => (typeof value === 'string' ? (SWITCH.get(value.toLowerCase()) ?? value) : value),
      flag,
    )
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
