import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { errorText } from '../../../src/core/client/error-text.ts';
import {
  EMPTY_LOG,
  followLog,
  LINES_KEPT,
  siteLogs,
  type LogSource,
} from '../../../src/core/client/logs.ts';
import { followDetour } from '../../data/detours.ts';
import { useSession } from '../../data/session.ts';
import { ChoiceControl } from '../../forms/ChoiceControl.tsx';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Loading } from '../../kit/Loaded.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { SearchBox } from '../../views/List.tsx';

interface LinesProps {
  readonly source: LogSource;
  readonly type: string;
  readonly q: string;
  readonly follow: boolean;
}

function Lines({ source, type, q, follow }: LinesProps): ReactNode {
  const { client } = useSession();
  const [{ lines, failure }, setShown] = useState<{ lines?: readonly string[]; failure?: string }>(
    {},
  );
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const leaving = new AbortController();
    let kept: readonly string[] = [];
    void followLog(
      client,
      source,
      { [source.key]: type, q, lines: LINES_KEPT },
      {
        signal: leaving.signal,
        onLines(more) {
          kept = [...kept, ...more].slice(-LINES_KEPT);
          setShown({ lines: kept });
          if (!follow) leaving.abort();
        },
        onError: (error) =>
          followDetour(error) || setShown((last) => ({ ...last, failure: errorText(error) })),
      },
    );
    return () => leaving.abort();
  }, [client, source, type, q, follow]);
  const text = lines?.join('\n');
  useEffect(() => void box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  return (
    <>
      <Notice tone="bad">{failure}</Notice>
      {text === undefined ? (
        !failure && <Loading />
      ) : (
        <pre
          ref={box}
          role="log"
          aria-label="Log"
          aria-live="off"
          tabIndex={0}
          className="max-h-[60dvh] overflow-auto rounded-lg border bg-surface p-4 text-xs leading-relaxed max-md:whitespace-pre-wrap max-md:wrap-anywhere"
        >
          {text || EMPTY_LOG}
        </pre>
      )}
    </>
  );
}

export function LogViewer({ source }: { readonly source: LogSource }): ReactNode {
  const [query, setQuery] = useState({ type: source.choices[0]?.value ?? '', q: '', follow: true });
  return (
    <>
      <ChoiceControl
        label="Log"
        choices={source.choices}
        value={query.type}
        onChange={(type) => setQuery({ ...query, type })}
      />
      <div className="flex flex-wrap items-center justify-between gap-4">
        <SearchBox
          label="Search the log"
          value={query.q}
          onChange={(q) => setQuery({ ...query, q })}
        />
        <FieldControl
          field={{ name: 'follow', label: 'Follow', kind: 'switch' }}
          value={query.follow}
          onChange={(follow) => setQuery({ ...query, follow: follow === true })}
        />
      </div>
      <Lines key={query.type} source={source} {...query} />
    </>
  );
}

export function Logs(): ReactNode {
  const { id } = useSite();
  return (
    <Page title="Logs" purpose="What has happened in this site, newest last. Times are in UTC.">
      <LogViewer source={useMemo(() => siteLogs(id), [id])} />
    </Page>
  );
}
