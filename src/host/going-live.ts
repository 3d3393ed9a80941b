import * as z from 'zod';
import { recordId } from './specs.ts';

export const SIGN_IN_PATH = '/.panel-login';

export const goingLiveOperations = {
  /** What a visitor of the internal address ends at. `elsewhere`: it redirects to a name that we cannot ask for here. */
  visitSite: {
    input: z.object({ siteId: recordId }),
    output: z.object({
      status: z.int().nullable(),
      isEmpty: z.boolean(),
      elsewhere: z.string().optional(),
    }),
  },
  /** `address` is for a WordPress that answers under any name. `user` is a name or an email address. */
  allowWordpressSignIn: {
    input: z.object({
      siteId: recordId,
      address: z.url(),
      tokenHash: z.hex().length(64),
      seconds: z.int().min(1),
      user: z.string().optional(),
      preferredEmail: z.string(),
    }),
    output: z.union([
      z.object({ siteUrl: z.string(), needsHttps: z.boolean(), user: z.string() }),
      z.object({ failure: z.string() }),
    ]),
  },
};
