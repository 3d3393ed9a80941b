import { absolutePath } from './setting-values.ts';

export const firewallSettings = {
  firewallRules: absolutePath
    .default('/usr/share/modsecurity-crs/rules')
    .describe("The folder of the firewall's rules: version 3 of the OWASP Core Rule Set"),
};
