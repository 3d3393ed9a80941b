import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  addSiteKey,
  addUserKey,
  deleteKey,
  grantAccess,
  keySubject,
  resetSshPassword,
  revokeAccess,
  setSshAccess,
} from '../../src/core/actions/ssh.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { sshApi } from '../../src/core/api/ssh.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { grantsView, keysView, loginColumns } from '../../src/core/views/ssh.ts';
import { exitCode, inherited, launch } from '../../src/system/launch.ts';
import { actionCommand, runAction } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printData, printFacts, printRows, wantsData } from '../output/print.ts';

const SSH_VARIABLES = [
  'PATH',
  'HOME',
  'USER',
  'TERM',
  'LANG',
  'SSH_AUTH_SOCK',
  'SSH_ASKPASS',
  'DISPLAY',
  'SystemRoot',
  'USERPROFILE',
  'ProgramData',
];

/** The host key comes from the API, so ssh need not ask whether to trust it. */
async function ssh(context: CommandContext): Promise<number> {
  const { title, internalName, sshHost, sshPort, sshHostKey, sshAccess } = await resolveTarget(
    context,
    siteSubject,
  );
  if (sshAccess === 'none')
    throw new Error(`SSH is off for ${title}. Turn it on with \`panel access set keys\`.`);
  if (sshHostKey === null) throw new Error(`${title} is waiting for a server.`);
  const folder = await mkdtemp(join(tmpdir(), 'panel-'));
  try {
    await writeFile(join(folder, 'hosts'), `bolt-panel ${sshHostKey}\n`);
    const trust = [
      'HostKeyAlias=bolt-panel',
      `UserKnownHostsFile="${join(folder, 'hosts')}"`,
      'StrictHostKeyChecking=yes',
    ];
    const { identity, command = [] } = context.given as { identity?: string; command?: string[] };
    const args = [
      ...trust.flatMap((option) => ['-o', option]),
      ...(identity ? ['-i', identity] : []),
      '-p',
      `${sshPort}`,
      '-l',
      internalName,
      '--',
      sshHost,
      ...command,
    ];
    const child = launch(
      { program: 'ssh', args, env: inherited(...SSH_VARIABLES), cwd: context.io.cwd() },
      { stdio: 'inherit' },
    );
    return await exitCode(child).catch(() =>
      Promise.reject(new Error('ssh is not installed. `panel exec` works without it.')),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function showAccess(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const site = await resolveTarget(context, siteSubject);
  const grants = await listAll(client, sshApi.listGrantsInSite, { siteId: site.id });
  const { id, sshAccess, sshHost, sshPort, internalName, sshHostKey } = site;
  if (wantsData(context))
    return printData(context, {
      id,
      sshAccess,
      sshHost,
      sshPort,
      internalName,
      sshHostKey,
      grants,
    });
  await printFacts(
    context.io,
    loginColumns.map((column) => ({ label: column.label, value: column.text(site) })),
  );
  if (grants.length === 0) return;
  context.io.stdout.write('\n');
  await printRows(context, { view: grantsView }, grants);
}

const SITE = subjectParameters(siteSubject, false);

export const commands: Command[] = [
  {
    name: 'ssh',
    summary: 'Open a shell in a site, with one of its keys or its password',
    parameters: [
      parameter('[command...]', 'A command to run instead'),
      ...SITE,
      parameter('-i, --identity <file>', 'The private key to use'),
    ],
    examples: ['panel ssh --site my-shop'],
    passThrough: true,
    run: ssh,
  },
  listCommand({
    name: 'ssh-keys list',
    operation: sshApi.listKeys,
    view: keysView,
    within: [siteSubject],
  }),
  { ...showCommand('ssh-keys show', keySubject, keysView), summary: sshApi.showKey.summary },
  {
    ...actionCommand(addSiteKey),
    summary: 'Add a key of your own, or with --site a key that opens that site',
    examples: [
      'panel ssh-keys add ~/.ssh/id_ed25519.pub --site my-shop',
      'panel ssh-keys add - --comment laptop',
    ],
    run: (context) =>
      runAction(context, context.given.site === undefined ? addUserKey : addSiteKey),
  },
  actionCommand(deleteKey, { confirmation: 'yes' }),
  {
    name: 'access show',
    summary: "Show a site's login information, and who has been granted access",
    parameters: [...SITE, ...OUTPUT_FLAGS],
    examples: ['panel access show --site my-shop'],
    run: showAccess,
  },
  actionCommand(setSshAccess),
  actionCommand(grantAccess),
  actionCommand(revokeAccess, { confirmation: 'yes' }),
  actionCommand(resetSshPassword, { confirmation: 'yes' }),
];
