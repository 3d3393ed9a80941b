import { ChevronsUpDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { Finder } from './Finder.tsx';
import { useScope } from './scopes.tsx';

/** The name of the present Bolt or site, which opens a search for another. */
export function Switcher({
  title,
  onNavigate,
}: {
  readonly title: string;
  readonly onNavigate?: () => void;
}): ReactNode {
  const { boltId = 0, siteId } = useScope();
  const navigate = useNavigate();
  const [isOpen, setOpen] = useState(false);
  const list = siteId ? webPaths.sites(boltId) : webPaths.bolts;
  const leave = (): void => {
    setOpen(false);
    onNavigate?.();
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="mt-1.5 flex w-full items-center justify-between gap-2 rounded-md px-2.5 py-1.5 font-semibold hover:bg-raised">
        <span className="truncate">{title}</span>
        <span className="sr-only">, switch</span>
        <ChevronsUpDown aria-hidden className="size-4 shrink-0 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          align="start"
          aria-label="Switch"
          className="dropdown z-30 w-72 rounded-lg border bg-surface p-2 shadow-lg"
        >
          <Finder
            label={siteId ? 'Find a site' : 'Find a Bolt'}
            kind={siteId ? 'sites' : 'bolts'}
            onLeave={leave}
            onSearch={(q) => void navigate(`${list}?${new URLSearchParams({ q }).toString()}`)}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
