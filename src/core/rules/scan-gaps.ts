import type { EngineResult, SkippedFiles } from '../api/malware-parts.ts';
import { ENGINE_NAMES } from './malware.ts';
import { countOf } from './text.ts';

interface Coverage {
  readonly engines: readonly EngineResult[];
  readonly skipped: readonly SkippedFiles[];
  readonly overflow: boolean;
}

/** What a scan should have checked, and did not. Videos that are too large and links that lead nowhere are no gap. */
export function scanGaps({ engines, skipped, overflow }: Coverage): string[] {
  const unreadable = skipped.find(({ reason }) => reason === 'unreadable');
  return [
    ...engines
      .filter(({ state }) => state === 'failed' || state === 'partial')
      .map(
        ({ engine, state, note }) =>
          `${ENGINE_NAMES[engine]} ${state === 'failed' ? 'did not run' : 'ran only in part'}: ${note}`,
      ),
    ...(unreadable
      ? [`${countOf(unreadable.count, 'path')} could not be read, such as ${unreadable.paths[0]}.`]
      : []),
    ...(overflow ? ['More was found than one scan lists. Deal with these, and scan again.'] : []),
  ];
}
