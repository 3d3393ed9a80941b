import type { ReactNode } from 'react';
import { detailsSubject, profileSubject } from '../../src/core/actions/account.ts';
import type { Identified, Subject } from '../../src/core/actions/action.ts';
import { accountApi } from '../../src/core/api/account.ts';
import type { Client } from '../../src/core/client/client.ts';
import { detailsView, profileView, sessionsView } from '../../src/core/views/account.ts';
import type { View } from '../../src/core/views/view.ts';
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
  keys?(shell: Shell): Binding[];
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

export function accountScreen(): Screen {
  const details = {
    crumb: detailsView.title,
    body: <Own view={detailsView} subject={detailsSubject} />,
  };
  const keys = (shell: Shell): Binding[] => [
    { keys: ['d'], label: 'details', run: () => shell.open(details) },
    { keys: ['s'], label: 'sessions', run: () => shell.open(sessionsScreen()) },
    { keys: ['o'], label: 'sign out', run: () => askToSignOut(shell) },
  ];
  return {
    crumb: profileView.title,
    body: <Own view={profileView} subject={profileSubject} keys={keys} />,
  };
}
