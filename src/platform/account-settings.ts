import { flag, oneOf, wholeNumber } from '../core/api/inputs.ts';
import { currencyCode } from '../core/rules/money.ts';
import { limit } from '../core/rules/plans.ts';
import { text, webUrl, words } from './setting-values.ts';

export const accountSettings = {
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
  auditDays: wholeNumber(0, 36_500)
    .default(730)
    .describe('How long an entry of the audit log is kept; 0 for ever'),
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
