import * as z from 'zod';

export const firewallSettings = {
  firewallRules: z
    .string('The value must be text')
    .startsWith('/', 'The value must be an absolute path')
    .default('/usr/share/modsecurity-crs/rules')
    .describe("The folder of the firewall's rules: version 3 of the OWASP Core Rule Set"),
};
