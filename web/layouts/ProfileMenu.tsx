import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { CANCELED } from '../../src/core/actions/action.ts';
import { accountApi } from '../../src/core/api/account.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { notify } from '../data/notify.ts';
import { logOut, useBrand, useSession } from '../data/session.ts';
import { useRead } from '../data/use-read.ts';
import { Avatar } from '../kit/Avatar.tsx';
import { ConfirmModal } from '../kit/ConfirmModal.tsx';
import { Menu } from '../kit/Menu.tsx';

export function ProfileMenu(state: {
  readonly open: boolean;
  onOpenChange(open: boolean): void;
}): ReactNode {
  const { user } = useSession();
  const navigate = useNavigate();
  const [leaving, setLeaving] = useState(false);
  const brand = useBrand();
  const learningUrl = useRead(accountApi.learning, {}, { enabled: state.open }).data?.url;

  const trigger = (
    <button type="button" className="relative ml-1 shrink-0 rounded-full">
      <span className="sr-only">Profile menu</span>
      <Avatar name={user.account_name} picture={user.account_picture} className="size-8 text-xs" />
    </button>
  );
  const links = Object.entries({
    'Start learning': learningUrl,
    Feedback: brand?.feedbackUrl,
  }).flatMap(([label, url]) =>
    url ? { label, run: () => void window.open(url, '_blank', 'noreferrer') } : [],
  );
  const header = (
    <>
      <span className="block font-medium">{user.account_name}</span>
      <span className="block text-xs text-muted">{user.account_email}</span>
    </>
  );
  const items = [
    { label: 'Settings', run: () => void navigate(webPaths.account) },
    ...links,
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
