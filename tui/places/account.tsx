import type { ReactNode } from 'react';
import {
  confirmMfa,
  detailsSubject,
  profileSubject,
  startMfa,
} from '../../src/core/actions/account.ts';
import type { Identified, Subject } from '../../src/core/actions/action.ts';
import { accountApi, type Profile } from '../../src/core/api/account.ts';
import type { Client } from '../../src/core/client/client.ts';
import { detailsView, profileView, sessionsView } from '../../src/core/views/account.ts';
import type { View } from '../../src/core/views/view.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import { Confirm } from '../actions/Confirm.tsx';
import { Line, Title } from '../kit/Line.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import { Status } from '../screens/Status.tsx';
import type { Screen, Shell } from '../shell.ts';
import { useData } from '../use-data.ts';

interface OwnProps<Row> {
  readonly view: View<Row>;
  readonly subject: Subject<Row>;
  keys?(shell: Shell, row: Row): Binding[];
}

function Own<Row extends Identified>({ view, subject, keys }: OwnProps<Row>): ReactNode {
  const load = async (client: Client): Promise<Row> =>
    (await subject.find(client, '', {}))[0] as Row;
  const data = useData('', load);
  return data.value ? (
    detailScreen({ view, row: data.value, keys, aspect: view.title }).body
  ) : (
    <Status data={data} />
  );
}

export function sessionsScreen(): Screen {
  return listScreen({ view: sessionsView, operation: accountApi.sessions });
}

export function askToSignOut(shell: Shell): void {
  shell.dialog(
    <>
      <Title>Sign out</Title>
      <Line />
      <Confirm
        question="Sign out? Commands that use this sign-in will need `panel login` too."
        noun=""
        onConfirm={shell.signOut}
        onCancel={() => shell.dialog()}
      />
    </>,
  );
}

const ownProfileView: View<Profile> = {
  ...profileView,
  notice: (profile) =>
    profile.mfaPending
      ? 'The authenticator app counts only once you confirm a code from it.'
      : (profileView.notice?.(profile) ?? null),
};

/** The next step towards MFA, while one is left. */
function mfaKeys(shell: Shell, profile: Profile): Binding[] {
  if (profile.mfa === 'on' && !profile.mfaPending) return [];
  const run = (): void => startAction(shell, profile.mfaPending ? confirmMfa : startMfa, profile);
  return [{ keys: ['m'], label: profile.mfaPending ? 'confirm code' : 'set up MFA', run }];
}

export function accountScreen(): Screen {
  const details = {
    crumb: detailsView.title,
    body: <Own view={detailsView} subject={detailsSubject} />,
  };
  const keys = (shell: Shell, profile: Profile): Binding[] => [
    ...mfaKeys(shell, profile),
    { keys: ['d'], label: 'details', run: () => shell.open(details) },
    { keys: ['s'], label: 'sessions', run: () => shell.open(sessionsScreen()) },
    { keys: ['o'], label: 'sign out', run: () => askToSignOut(shell) },
  ];
  return {
    crumb: profileView.title,
    body: <Own view={ownProfileView} subject={profileSubject} keys={keys} />,
  };
}
