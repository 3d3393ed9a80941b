import {
  deploymentSubject,
  deployRef,
  deployUpload,
  rollBack,
  rollBackTo,
} from '../../src/core/actions/deployments.ts';
import {
  connectGit,
  disconnectGit,
  editGit,
  forgetHostKey,
  refreshDeploymentUrl,
  replaceDeployKey,
  testGit,
} from '../../src/core/actions/git.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { deploymentsApi, type Deployment } from '../../src/core/api/deployments.ts';
import { ApiError } from '../../src/core/api/errors.ts';
import { gitApi, NOT_CONNECTED } from '../../src/core/api/git.ts';
import { jobsApi } from '../../src/core/api/jobs.ts';
import { printable } from '../../src/core/rules/text.ts';
import { deploymentsView, gitView } from '../../src/core/views/git.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { actionCommand, exampleOf, runAction } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { isGiven } from '../input/fields.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printData, printRow, wantsData } from '../output/print.ts';

const SITE = subjectParameters(siteSubject, false);

async function show(context: CommandContext): Promise<void> {
  const site = await resolveTarget(context, siteSubject);
  if (!site.git)
    throw new ApiError(404, `${NOT_CONNECTED}. Connect one with \`panel git connect\`.`);
  await (wantsData(context)
    ? printData(context, { id: site.id, ...site.git })
    : printRow(context, { view: gitView }, site));
}

async function key(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const site = await resolveTarget(context, siteSubject);
  const publickey =
    site.git?.publickey ?? (await client.call(gitApi.generateKey, { siteId: site.id })).publickey;
  if (wantsData(context)) await printData(context, { publickey });
  else context.io.stdout.write(`${publickey}\n`);
}

async function showDeployment(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const deployment = await resolveTarget(context, deploymentSubject);
  const { log = [] } =
    deployment.jobId === null ? {} : await client.call(jobsApi.show, { jobId: deployment.jobId });
  await printRow<Deployment & { log?: unknown }>(
    context,
    { view: deploymentsView },
    { ...deployment, log },
  );
  if (!wantsData(context))
    context.io.stdout.write(`\n${log.map(({ line }) => `${printable(line)}\n`).join('')}`);
}

const history = listCommand({
  name: 'git history',
  operation: deploymentsApi.list,
  view: deploymentsView,
  of: siteSubject,
});
const deploy = actionCommand(deployRef);

export const commands: Command[] = [
  {
    ...actionCommand(connectGit, {
      existing: (_client, _values, { id, git }) =>
        Promise.resolve(git ? { id, ...git } : undefined),
    }),
    examples: [
      exampleOf(connectGit),
      `${exampleOf(connectGit)} --atomic --build 'composer install --no-dev'`,
    ],
  },
  {
    name: 'git show',
    summary: gitApi.show.summary,
    parameters: [...SITE, ...OUTPUT_FLAGS],
    examples: ['panel git show --site my-shop'],
    run: show,
  },
  {
    name: 'git key',
    summary: "Print a site's public deploy key",
    parameters: [...SITE, ...OUTPUT_FLAGS],
    examples: ['panel git key --site my-shop'],
    run: key,
  },
  { ...actionCommand(testGit), summary: gitApi.test.summary },
  updateCommand(gitApi.update.summary, [editGit]),
  {
    ...deploy,
    summary: `${deploymentsApi.fromGit.summary}; exits 1 if it fails`,
    examples: ['panel git deploy --site my-shop', ...deploy.examples],
    run(context) {
      // In CI this is a variable that is not set, and the tip may be untested.
      if (textOf(context.given, 'ref')?.trim() === '')
        throw new UsageError(
          "--ref is empty. Name a commit or tag, or leave it out for the branch's tip.",
        );
      return deploy.run(context);
    },
  },
  {
    ...history,
    summary: "List a site's deployments, or show one with its log",
    parameters: [parameter('[deployment]', "A deployment's id"), ...history.parameters],
    run: (context) =>
      context.given.deployment === undefined ? history.run(context) : showDeployment(context),
  },
  {
    ...actionCommand(rollBack),
    summary: deploymentsApi.rollBack.summary,
    parameters: [
      parameter('[deployment]', 'Its id or commit. Default: the one before the live one'),
      ...actionCommand(rollBack).parameters,
    ],
    run: (context) =>
      runAction(context, context.given.deployment === undefined ? rollBack : rollBackTo),
  },
  actionCommand(replaceDeployKey, { confirmation: 'yes' }),
  actionCommand(refreshDeploymentUrl, { confirmation: 'yes' }),
  actionCommand(forgetHostKey, { confirmation: 'yes' }),
  { ...actionCommand(disconnectGit, { confirmation: 'yes' }), summary: gitApi.disconnect.summary },
  {
    ...actionCommand(deployUpload),
    summary: 'Deploy a folder or archive that was built elsewhere',
    // What no flag names is left to the settings of the site's repository.
    run: (context) =>
      runAction(context, {
        ...deployUpload,
        fields: deployUpload.fields.filter(
          (field) => field.kind === 'upload' || isGiven(context, field),
        ),
      }),
  },
];
