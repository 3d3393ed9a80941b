import { siteSubject } from '../../src/core/actions/subjects.ts';
import { siteLogs } from '../../src/core/client/logs.ts';
import { logCommand } from '../builders/log-command.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  logCommand({
    name: 'logs',
    summary: "Print the end of a site's log",
    subject: siteSubject,
    sourceOf: siteLogs,
    examples: [
      'panel logs --site my-shop --follow',
      'panel logs --site my-shop --type php --search fatal',
    ],
  }),
];
