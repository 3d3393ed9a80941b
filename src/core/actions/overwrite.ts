import { invalid, type FieldErrors } from '../api/errors.ts';
import type { Operation } from '../api/operation.ts';
import type { OverwritePlan } from '../api/overwrite.ts';
import { countOf, listed } from '../rules/text.ts';
import type { Action, Field } from './action.ts';

export const SKIP_BACKUP_FIELD: Field<'skipBackup'> = {
  name: 'skipBackup',
  label: 'Skip the backup',
  hint: 'For when the backup that comes first fails',
  kind: 'switch',
};

function changesOf({ files, path, databases, settings, address }: OverwritePlan): string[] {
  return [
    files && (path === null ? 'Its files are replaced.' : `~/site/${path} is replaced.`),
    ...databases.map(({ source, target, isNew }) =>
      isNew
        ? `The database ${source} goes into a new one, ${target}.`
        : `Its database ${target} is replaced${source === target ? '' : ` by ${source}`}.`,
    ),
    address !== null && `Addresses in the database become ${address}.`,
    settings.length > 0 && `Its settings change: ${settings.join('; ')}.`,
  ].filter((line) => line !== false);
}

/** What is in the target's WordPress and would not be afterwards. */
function lossText({ newer, targetIsLive, targetTitle }: OverwritePlan): string | undefined {
  if (!newer) return undefined;
  const counts = [
    [newer.posts, 'post'],
    [newer.comments, 'comment'],
    [newer.orders, 'shop order'],
  ] as const;
  const lost = counts.filter(([count]) => count > 0).map(([count, noun]) => countOf(count, noun));
  if (lost.length === 0) return undefined;
  return `Newer in ${targetIsLive ? 'the live site ' : ''}${targetTitle}, and lost: ${newer.isPartial ? 'at least ' : ''}${listed(lost)}.`;
}

/** What would happen, a sentence each. */
export function planSentences(plan: OverwritePlan): string[] {
  const closes = plan.files || plan.databases.length > 0;
  return [
    `This overwrites ${plan.targetIsLive ? 'the live site ' : ''}${plan.targetTitle}.`,
    ...changesOf(plan),
    ...(closes
      ? [
          'It shows a maintenance page for a moment.',
          plan.backsUp ? 'It is backed up first.' : 'It is not backed up first.',
        ]
      : []),
  ];
}

export function planWarnings(plan: OverwritePlan): string[] {
  return [lossText(plan) ?? [], plan.warnings].flat();
}

export function planErrors({ problems }: OverwritePlan): FieldErrors {
  return Object.fromEntries(problems.toReversed().map(({ field, message }) => [field, message]));
}

/** Throws the plan's problems, if it has any. */
export function planQuestion(plan: OverwritePlan): string {
  if (!plan.valid) throw invalid(planErrors(plan));
  return [...planSentences(plan), ...planWarnings(plan), 'Go on?'].join(' ');
}

/** The same deletion, for when its backup cannot be taken. */
export function withoutBackup<Row, Op extends Operation>(
  base: Action<Row, Op>,
  offered: (row: Row) => boolean,
): Action<Row, Op> {
  return {
    ...base,
    id: `${base.id}WithoutBackup`,
    label: 'Delete without a backup',
    fixed: { skipBackup: true },
    command: { ...base.command, flags: ['--skip-backup'] },
    offered,
    confirm: (row) => {
      const name = base.subject?.nameOf(row);
      return { question: `This deletes ${name} and takes no last backup.`, typed: name };
    },
  };
}
