import { useEffect, useRef, useState } from 'react';
import type { Action, Identified, Values } from '../../src/core/actions/action.ts';
import { failureTitle } from '../../src/core/actions/failures.ts';
import { splitFailure } from '../../src/core/actions/form.ts';
import { JobFailedError, performAction } from '../../src/core/actions/perform.ts';
import { hasStatus } from '../../src/core/api/errors.ts';
import type { Job } from '../../src/core/api/jobs.ts';
import { errorText } from '../../src/core/client/error-text.ts';
import { RECORD_NOT_FOUND } from '../../src/core/rules/certificates.ts';
import { splitRefusal } from '../../src/core/rules/refusals.ts';
import { followDetour } from '../data/detours.ts';
import { notify } from '../data/notify.ts';
import { openTab } from '../data/open-tab.ts';
import { refreshTopics } from '../data/query-client.ts';
import { useSession } from '../data/session.ts';
import type { Refusal } from '../forms/Form.tsx';
import type { Sent } from '../kit/Sending.tsx';
import { useOpenDialog } from './dialogs.tsx';
import { FactsModal } from './Facts.tsx';

export interface ActionProps {
  readonly action: Action;
  readonly row?: Identified;
  /** Called when there is nothing more to ask: with the result, or with none if its job failed. */
  readonly onDone?: (result?: unknown) => void;
  /** `onDone` is called after any failure too. */
  readonly endsAnyway?: boolean;
  /** `onDone` leads away from the row's page. It does unless a dialog says otherwise. */
  readonly leaves?: boolean;
}

interface Performing {
  readonly busy: boolean;
  readonly job?: Job;
  readonly sent?: Sent;
  /** Tells of success itself. Gives back a refusal that the caller's form should show. */
  perform(props: ActionProps, values?: Values): Promise<Refusal | undefined>;
}

function refusalOf(action: Action, error: unknown): Refusal {
  const { errors, failure } = splitFailure(action.fields, error);
  return { errors, failure: failure && [failureTitle(action), failure].join(' ').trim() };
}

export function usePerform(): Performing {
  const { client } = useSession();
  const openDialog = useOpenDialog();
  const [state, setState] = useState<Omit<Performing, 'perform'>>({ busy: false });
  // The work goes on when the person leaves, but must then not move them or answer into the void.
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);

  const perform: Performing['perform'] = async (
    { action, row, onDone, endsAnyway, leaves = onDone !== undefined },
    values = {},
  ) => {
    const { operation, subject, fields } = action;
    setState({ busy: true });
    try {
      const onProgress = (job: Job): void => setState({ busy: true, job });
      const { status, message, result, facts } = await performAction(client, action, row, values, {
        onProgress,
        onBusy: (text, fraction) => setState({ busy: true, sent: { text, fraction } }),
      });
      if (action.opens) openTab(action.opens(result));
      // A page that stays must show what has become of its row, such as a deletion to come.
      const isGone = operation.danger === 'destroy' && leaves && isShown.current && subject && row;
      await refreshTopics(operation.topics, isGone ? { key: subject.key, id: row.id } : undefined);
      if (isShown.current) onDone?.(result);
      if (facts.some((fact) => fact.once))
        openDialog((close) => <FactsModal title={message} facts={facts} onClose={close} />);
      else notify(status === 'done' ? 'success' : 'info', message);
    } catch (error) {
      if (followDetour(error)) return undefined;
      // A 404 means that the page's own site or Bolt may be gone, which its scope then sees.
      void refreshTopics(
        hasStatus(error, 404) ? ['sites', 'bolts', ...operation.topics] : operation.topics,
      );
      if (fields.length > 0 && isShown.current && !(error instanceof JobFailedError))
        return refusalOf(action, error);
      const title =
        hasStatus(error, 409) && error.title === RECORD_NOT_FOUND
          ? error.title
          : failureTitle(action);
      notify('error', splitRefusal(errorText(error)).advice, { title });
      if (isShown.current && (endsAnyway || error instanceof JobFailedError)) onDone?.();
    } finally {
      setState({ busy: false });
    }
  };
  return { ...state, perform };
}
