import { useContext, useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { EMPTY_LOG, followLog, LINES_KEPT, type LogSource } from '../../src/core/client/logs.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph, paragraphHeight, Said, Title } from '../kit/Line.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import { wrapLogLine } from '../kit/wrap.ts';
import { BodySizeContext, useShell, type Screen } from '../shell.ts';

interface Shown {
  readonly key: string;
  readonly lines: readonly string[];
  readonly failure?: string;
}

function LogScreen({ source }: { readonly source: LogSource }): ReactNode {
  const shell = useShell();
  const { width, height } = useContext(BodySizeContext);
  const [turn, setTurn] = useState(0);
  const [filter, setFilter] = useState({ text: '', typing: false });
  const [shown, setShown] = useState<Shown>({ key: '', lines: [] });
  /** While the person scrolls back, what they read stays still. */
  const [held, setHeld] = useState<{ rows: readonly string[]; back: number }>();
  const { value: type, label = '' } = source.choices[turn % source.choices.length] ?? {};
  const key = `${type} ${filter.text}`;

  const explain = useEffectEvent(shell.explain);
  useEffect(() => {
    const leaving = new AbortController();
    const linesOf = (last: Shown): readonly string[] => (last.key === key ? last.lines : []);
    void followLog(
      shell.client,
      source,
      { [source.key]: type, q: filter.text, lines: LINES_KEPT },
      {
        signal: leaving.signal,
        onLines: (lines) =>
          setShown((last) => ({ key, lines: [...linesOf(last), ...lines].slice(-LINES_KEPT) })),
        onError(error) {
          const failure = explain(error);
          setShown((last) => ({ key, lines: linesOf(last), failure }));
        },
      },
    );
    return () => leaving.abort();
  }, [shell.client, source, type, filter.text, key]);

  const room = height - 1 - paragraphHeight(shown.failure ?? '', width);
  const rows =
    held?.rows ??
    (shown.key === key ? shown.lines.flatMap((line) => wrapLogLine(line, width - 2)) : []);
  const scroll = (by: number) => () => {
    const back = Math.min((held?.back ?? 0) + by, rows.length - room);
    setHeld(back > 0 ? { rows, back } : undefined);
  };
  const search = (text: string, typing: boolean): void => {
    setFilter({ text, typing });
    setHeld(undefined);
  };
  useKeys('screen', [
    {
      keys: ['t'],
      label: `next log (${source.choices[(turn + 1) % source.choices.length]?.label})`,
      run: () => {
        setTurn(turn + 1);
        setHeld(undefined);
      },
    },
    { keys: ['/'], label: 'filter', run: () => search(filter.text, true) },
    filter.text !== '' && { keys: ['esc'], label: 'clear filter', run: () => search('', false) },
    { keys: ['up', 'k'], label: 'scroll back', run: scroll(1) },
    { keys: ['down', 'j'], label: 'scroll on', quiet: true, run: scroll(-1) },
    { keys: ['pageup'], label: 'page back', quiet: true, run: scroll(room) },
    { keys: ['pagedown'], label: 'page on', quiet: true, run: scroll(-room) },
    held && { keys: ['f'], label: 'follow', run: () => setHeld(undefined) },
  ]);
  const aside = `${held ? 'paused' : 'following'}${filter.text && `, matching "${filter.text}"`}`;
  return (
    <>
      {filter.typing ? (
        <Prompt
          sign="/"
          verb="keep filter"
          value={filter.text}
          onChange={(text) => search(text, true)}
          onEnter={() => search(filter.text, false)}
          onCancel={() => search('', false)}
        />
      ) : (
        <Title aside={aside}>{label}</Title>
      )}
      {rows
        .slice(0, rows.length - (held?.back ?? 0))
        .slice(-room)
        .map((row, index) => (
          <Line key={index}>
            <Said>{`  ${row}`}</Said>
          </Line>
        ))}
      {rows.length === 0 && !shown.failure && (
        <Paragraph dim>{shown.key === key ? EMPTY_LOG : 'Loading…'}</Paragraph>
      )}
      {shown.failure && <Paragraph tone="bad">{shown.failure}</Paragraph>}
    </>
  );
}

export function logScreen(source: LogSource): Screen {
  return { crumb: 'Logs', body: <LogScreen source={source} /> };
}
