import { Search } from 'lucide-react';
import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { searchApi, type Found } from '../../src/core/api/search.ts';
import { KIND_LABELS, searchView } from '../../src/core/views/search.ts';
import { useRead } from '../data/use-read.ts';
import { Button } from '../kit/Button.tsx';
import { LoadFailure } from '../kit/Loaded.tsx';
import { Modal } from '../kit/Modal.tsx';

interface FinderProps {
  readonly label: string;
  /** Everywhere if absent. */
  readonly kind?: Found['kind'];
  /** What Enter does while no result is chosen. Without it, Enter takes the first. */
  readonly onSearch?: (text: string) => void;
  onLeave(): void;
}

/** A search box whose results follow the typing, from the first character. */
export function Finder({ label, kind, onSearch, onLeave }: FinderProps): ReactNode {
  const id = useId();
  const navigate = useNavigate();
  const [{ text, at }, setPlace] = useState({ text: '', at: onSearch ? -1 : 0 });
  const q = text.trim();
  const input = { q, kind };
  const query = useRead(kind ? searchApi.autocomplete : searchApi.everywhere, input, {
    enabled: q !== '',
    keepOld: true,
  });
  const found = q === '' ? [] : (query.data ?? []);
  const canSearch = q.length > 1;

  const go = ({ path }: Found): void => {
    onLeave();
    void navigate(path);
  };
  const search = (): void => {
    onLeave();
    onSearch?.(q);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setPlace({ text, at: Math.max(0, Math.min(at + step, found.length - 1)) });
    if (step) event.preventDefault();
    if (event.key !== 'Enter') return;
    if (found[at] && !query.isPlaceholderData) go(found[at]);
    else if (onSearch && canSearch) search();
  };

  return (
    <div className="space-y-2">
      <div className="flex gap-1">
        <input
          autoFocus
          role="combobox"
          aria-label={label}
          aria-controls={id}
          aria-expanded={found.length > 0}
          aria-activedescendant={found[at] && `${id}-${at}`}
          placeholder={label}
          maxLength={255}
          value={text}
          onKeyDown={onKeyDown}
          onChange={(event) => setPlace({ text: event.target.value, at: onSearch ? -1 : 0 })}
          className="control"
        />
        {onSearch && (
          <Button look="quiet" aria-label="Search" disabled={!canSearch} onClick={search}>
            <Search aria-hidden />
          </Button>
        )}
      </div>
      <ul id={id} role="listbox" aria-label="Results" hidden={found.length === 0}>
        {found.map((row, index) => (
          <li
            key={row.kind + row.id}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === at}
            onClick={() => go(row)}
            className="flex cursor-pointer items-baseline justify-between gap-3 rounded-md px-2.5 py-2 hover:bg-raised aria-selected:bg-raised"
          >
            <span className="truncate font-medium">{row.title}</span>
            <span className="truncate text-xs text-muted">
              {kind ? row.detail : `${KIND_LABELS[row.kind]} · ${row.detail}`}
            </span>
          </li>
        ))}
      </ul>
      {q !== '' && query.data?.length === 0 && (
        <p role="status" className="px-2.5 py-2 text-muted">
          {searchView.empty}
        </p>
      )}
      <LoadFailure query={query} />
    </div>
  );
}

export function SearchEverywhere(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const onKey = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button
        look="quiet"
        aria-label="Search everywhere"
        aria-keyshortcuts="Control+K"
        title="Ctrl-K"
        onClick={() => setOpen(true)}
      >
        <Search aria-hidden />
      </Button>
      {isOpen && (
        <Modal title={searchView.title} onClose={close}>
          <Finder label="Find a Bolt, site or domain" onLeave={close} />
        </Modal>
      )}
    </>
  );
}
