import {
  deleteRedirect,
  forceHttps,
  forceHttpsTo,
  redirectToDomain,
} from '../../src/core/actions/redirects.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { redirectsView } from '../../src/core/views/sites.ts';
import { actionCommand, runAction } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { showCommand } from '../builders/view-commands.ts';
import { parameter, type Command } from '../command.ts';

const clear = actionCommand(deleteRedirect);
const clearBoth = { ...deleteRedirect, fixed: { ...deleteRedirect.fixed, forceHTTPS: false } };

export const commands: Command[] = [
  {
    ...showCommand('redirects show', siteSubject, redirectsView),
    summary: "Show a site's redirects",
  },
  updateCommand('Force HTTPS, or send all visitors to one domain', [
    forceHttps,
    forceHttpsTo,
    redirectToDomain,
  ]),
  {
    ...clear,
    summary: 'Stop redirecting',
    parameters: clear.parameters.map((p) =>
      p.syntax === '--keep-https' ? parameter(p.syntax, 'Go on forcing HTTPS') : p,
    ),
    examples: ['panel redirects clear --site my-shop'],
    run: (context) => runAction(context, context.given.keepHttps ? deleteRedirect : clearBoth),
  },
];
