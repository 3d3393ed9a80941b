import * as z from 'zod';
import { port, text } from './setting-values.ts';

export const joiningSettings = {
  agentPort: port
    .default(4401)
    .describe('Where an agent that joins takes calls from the panel; 0 takes a free one'),
  agentAddress: text
    .toLowerCase()
    .pipe(
      z.union([z.ipv4(), z.ipv6(), z.hostname()], 'The value must be an IP address or a host name'),
    )
    .optional()
    .describe(
      "The address that it gives the panel for that, such as a private one; the sites' address if unset",
    ),
};
