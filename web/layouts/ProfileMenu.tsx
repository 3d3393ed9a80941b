import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { CANCELED } from '../../src/core/actions/action.ts';
import { splitName } from '../../src/core/rules/names.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { notify } from '../data/notify.ts';
import { logOut, useSession } from '../data/session.ts';
import { ConfirmModal } from '../kit/ConfirmModal.tsx';
import { Menu } from '../kit/Menu.tsx';

export function ProfileMenu(state: {
  readonly open: boolean;
  onOpenChange(open: boolean): void;
}): ReactNode {
  const { user } = useSession();
  const navigate = useNavigate();
  const [leaving, setLeaving] = useState(false);
  const { first, rest } = splitName(user.account_name);
  const trigger = (
    <button
      type="button"
      aria-label="Profile menu"
      className="ml-1 grid size-8 shrink-0 place-items-center rounded-full bg-accent/15 text-xs font-semibold text-accent uppercase"
    >
      <span aria-hidden>{[first, rest].map((part) => [...part][0])}</span>
    </button>
  );
  const header = (
    <>
      <span className="block font-medium">{user.account_name}</span>
      <span className="block text-xs text-muted">{user.account_email}</span>
    </>
  );
  const items = [
    { label: 'Settings', run: () => void navigate(webPaths.account) },
    { label: 'Logout', run: () => setLeaving(true) },
  ];
  const stay = (): void => {
    setLeaving(false);
    notify('info', CANCELED);
  };
  return (
    <>
      <Menu {...{ trigger, header, items }} {...state} />
      {leaving && (
        <ConfirmModal
          label="Log out"
          question="Are you sure that you want to log out?"
          onConfirm={() => void logOut()}
          onCancel={stay}
        />
      )}
    </>
  );
}
