import { isIP } from 'node:net';
import { addressRanges, hostName, text } from './setting-values.ts';

export const installSettings = {
  panelDomain: hostName
    .refine((name) => name.includes('.') && !isIP(name), {
      error: 'The value must be a domain name, such as panel.example.com',
      when: ({ issues }) => issues.length === 0,
    })
    .optional()
    .describe(
      "The panel's name at this machine's edge, with a certificate from `acmeDirectory`. Its own port is then on loopback",
    ),
  balancers: addressRanges
    .default([])
    .describe(
      "The load balancers in front of the panel's port, whose `X-Forwarded-For` and `-Proto` are believed. Name none that hosts sites",
    ),
  daemonCgroup: text
    .regex(/^\w[\w.@-]*$/, "The value must be a cgroup's name")
    .optional()
    .describe(
      "A cgroup beside the agent's own, for the daemons and the sites. The agent's systemd unit sets it",
    ),
};
