import { useState, type ReactNode } from 'react';
import type { Values } from '../../../src/core/actions/action.ts';
import {
  createCronjob,
  disableCronjob,
  editCronjob,
  enableCronjob,
  NOTIFICATION_CHOICES,
} from '../../../src/core/actions/cronjobs.ts';
import { blockedReason, initialValues } from '../../../src/core/actions/form.ts';
import { cronjobsApi, type Cronjob } from '../../../src/core/api/cronjobs.ts';
import { cronjobColumns, cronjobsView, cronRunsView } from '../../../src/core/views/cronjobs.ts';
import { statusColumn } from '../../../src/core/views/status.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { notify } from '../../data/notify.ts';
import { useRead } from '../../data/use-read.ts';
import { Button } from '../../kit/Button.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { Cell, ColumnRow } from '../../views/Cell.tsx';
import { ListPage } from '../../views/List.tsx';
import { RowMenu } from '../../views/Table.tsx';

const { schedule, description, state, next, last } = cronjobColumns;

function History({ cronjobId }: { readonly cronjobId: number }): ReactNode {
  const [started] = cronRunsView.columns;
  return (
    <Loaded query={useRead(cronjobsApi.history, { cronjobId, perPage: 50 })}>
      {({ rows }) =>
        rows.length === 0 ? (
          <p className="text-muted">{cronRunsView.empty}</p>
        ) : (
          rows.map((run) => (
            <details key={run.id} className="border-t pt-2">
              <summary className="cursor-pointer py-1 tabular-nums">
                {started.text(run)} UTC <Cell column={statusColumn} row={run} />{' '}
                <span className="text-muted">{run.reason}</span>
              </summary>
              <pre className="mt-2 rounded bg-raised p-3 text-xs whitespace-pre-wrap wrap-anywhere">
                {run.output || 'It printed nothing.'}
              </pre>
            </details>
          ))
        )
      }
    </Loaded>
  );
}

function Controls({ job }: { readonly job: Cronjob }): ReactNode {
  const { busy, perform } = usePerform();
  const edit = async (changes: Values): Promise<void> => {
    const refusal = await perform(
      { action: editCronjob, row: job },
      { ...initialValues(editCronjob, job), ...changes },
    );
    if (refusal?.failure) notify('error', refusal.failure);
  };
  return (
    <fieldset
      disabled={busy || blockedReason(editCronjob, job) !== undefined}
      className="flex grow basis-72 flex-wrap items-center gap-x-8 gap-y-2"
    >
      <label className="flex items-center gap-2 font-medium">
        <input
          type="checkbox"
          role="switch"
          checked={job.active}
          onChange={() =>
            perform({ action: job.active ? disableCronjob : enableCronjob, row: job })
          }
          className="size-4 accent-accent"
        />
        Enabled
      </label>
      <span
        role="radiogroup"
        aria-label="Notifications"
        className="flex flex-wrap items-center gap-3"
      >
        <span className="text-muted">Notifications</span>
        {NOTIFICATION_CHOICES.map(({ value, label }) => (
          <label key={value} className="flex items-center gap-1.5 py-1">
            <input
              type="radio"
              name={`notifications-${job.id}`}
              checked={job.notifications === value}
              onChange={() => edit({ notifications: value })}
              className="size-4 accent-accent"
            />
            {label}
          </label>
        ))}
      </span>
    </fieldset>
  );
}

function CronjobCard({ row }: { readonly row: Cronjob }): ReactNode {
  const [showsHistory, setShowsHistory] = useState(false);
  return (
    <div className="space-y-3 rounded-lg border bg-surface p-4">
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1">
          <code className="font-semibold wrap-anywhere">{row.command}</code>
          <p className="text-muted wrap-anywhere">{row.comment}</p>
        </div>
        <RowMenu view={cronjobsView} row={row} />
      </div>
      <ColumnRow columns={[state, schedule, description, next, last]} row={row} />
      <div className="flex flex-wrap items-center gap-3">
        <Controls job={row} />
        <Button
          look="quiet"
          aria-expanded={showsHistory}
          onClick={() => setShowsHistory(!showsHistory)}
        >
          History
        </Button>
      </div>
      {showsHistory && <History cronjobId={row.id} />}
    </div>
  );
}

export function Cronjobs(): ReactNode {
  const site = useSite();
  const view = {
    ...cronjobsView,
    purpose: `${cronjobsView.purpose} Times are in ${site.timeZone}; change that under Site settings.`,
  };
  return (
    <ListPage
      view={view}
      operation={cronjobsApi.listInSite}
      within={{ siteId: site.id }}
      Card={CronjobCard}
      action={<ActionButton look="primary" action={createCronjob} row={site} />}
    />
  );
}
