import { ChevronDown, Menu as MenuIcon, X } from 'lucide-react';
import { lazy, Suspense, useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import {
  Link,
  NavigationType,
  Outlet,
  useLocation,
  useNavigate,
  useNavigationType,
} from 'react-router';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { startChat } from '../data/chat.ts';
import { useFollowedCopies } from '../data/followed-copies.ts';
import { lookForNewVersion } from '../data/new-version.ts';
import { useBrand, useSession } from '../data/session.ts';
import { Button, ButtonLink } from '../kit/Button.tsx';
import { Logo } from '../kit/Logo.tsx';
import { Menu } from '../kit/Menu.tsx';
import { useOverlaysAhead } from '../kit/on-demand.tsx';
import { Breadcrumbs } from './Breadcrumbs.tsx';
import { SearchEverywhere } from './Finder.tsx';
import { ProfileMenu } from './ProfileMenu.tsx';
import { Sidebar } from './Sidebar.tsx';
import { useStaffItems } from './staff-navigation.ts';

const CopyNotices = lazy(async () => ({
  default: (await import('./CopyNotices.tsx')).CopyNotices,
}));

function MoreMenu(): ReactNode {
  const navigate = useNavigate();
  const items = useStaffItems().map(({ label, to, count }) => ({
    label: count ? `${label} (${count})` : label,
    run: () => void navigate(to),
  }));
  const trigger = (
    <Button look="quiet">
      More <ChevronDown aria-hidden />
    </Button>
  );
  return <Menu trigger={trigger} items={items} />;
}

function TopBar(): ReactNode {
  const { client } = useSession();
  const supportUrl = useBrand()?.supportUrl;
  // One state for both, since they must never be open together.
  const [open, setOpen] = useState<'mobile' | 'profile'>();
  const { pathname } = useLocation();
  const [shownAt, setShownAt] = useState(pathname);
  if (shownAt !== pathname) {
    setShownAt(pathname);
    setOpen(undefined);
  }
  const set = (menu: 'mobile' | 'profile', opened: boolean): void =>
    setOpen((last) => (opened ? menu : last === menu ? undefined : last));
  return (
    <header className="sticky top-[var(--banner,0px)] z-20 border-b bg-surface">
      <a
        href="#main"
        className="link sr-only bg-surface focus:not-sr-only focus:absolute focus:p-4"
      >
        Skip to content
      </a>
      <div className="flex h-14 items-center gap-1 pr-4 pl-2 md:pl-0">
        <Button
          look="quiet"
          aria-label="Menu"
          aria-expanded={open === 'mobile'}
          onClick={() => set('mobile', open !== 'mobile')}
          className="md:hidden"
        >
          {open === 'mobile' ? <X aria-hidden /> : <MenuIcon aria-hidden />}
        </Button>
        <Link to={webPaths.landing} className="min-w-0 md:mr-7 md:w-[230px] md:shrink-0 md:px-5">
          <Logo />
        </Link>
        <Breadcrumbs />
        <span className="flex-1" />
        <SearchEverywhere />
        {client.asStaff && <MoreMenu />}
        {supportUrl && (
          <ButtonLink look="quiet" to={supportUrl} target="_blank" rel="noreferrer">
            Help
          </ButtonLink>
        )}
        <ProfileMenu open={open === 'profile'} onOpenChange={(opened) => set('profile', opened)} />
      </div>
      {open === 'mobile' && (
        <div className="max-h-[80dvh] overflow-y-auto border-t md:hidden">
          <Sidebar onNavigate={() => set('mobile', false)} />
        </div>
      )}
    </header>
  );
}

/** A new page starts at its top. Going back is left to the browser, which knows the old place. */
function useScrollToTop(pathname: string): void {
  const type = useNavigationType();
  const scroll = useEffectEvent(() => type !== NavigationType.Pop && scrollTo(0, 0));
  useEffect(() => void scroll(), [pathname]);
}

export function AppLayout({ sidebar = true }: { readonly sidebar?: boolean }): ReactNode {
  const { user } = useSession();
  const { pathname } = useLocation();
  const copies = useFollowedCopies(user.user_id);
  useOverlaysAhead();
  useScrollToTop(pathname);
  useEffect(() => startChat(user), [user]);
  useEffect(() => void lookForNewVersion(), [pathname]);
  return (
    <div className="flex min-h-dvh flex-col">
      <TopBar />
      <div className="flex flex-1">
        <div hidden={!sidebar} className="w-[230px] shrink-0 border-r bg-surface max-md:hidden">
          <div className="sticky top-[calc(3.5rem+var(--banner,0px))] max-h-[calc(100dvh-3.5rem-var(--banner,0px))] overflow-y-auto">
            <Sidebar />
          </div>
        </div>
        <main
          id="main"
          tabIndex={-1}
          className="max-w-6xl min-w-0 flex-1 space-y-6 p-4 outline-none md:p-8"
        >
          <Outlet />
        </main>
      </div>
      <Suspense>{copies.length > 0 && <CopyNotices copies={copies} />}</Suspense>
    </div>
  );
}
