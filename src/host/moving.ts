import { z } from 'zod';
import { recordId } from './specs.ts';

const site = z.object({ siteId: recordId });
const origin = z.string().regex(/^https?:\/\/[a-z0-9.-]+(:\d+)?$/);

export const movingOperations = {
  /** `aliases` are further addresses that the site's content may hold. */
  readdressWordpress: {
    input: site.extend({ url: origin, aliases: z.array(origin) }),
    output: z.object({}),
  },
};
