import { spanAround, spanOf, type Span } from '../../core/rules/addresses.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { patternPieces } from '../../core/rules/user-agents.ts';
import type { MachineSpec } from '../../host/specs.ts';

// Each value is the Unix time at which the block ends. The edge compares it with its own clock,
// so a block ends on time with no agent running.

const NEVER = 99_999_999_999;

function endOf({ expiresAt }: { expiresAt?: string }): number {
  return expiresAt ? Math.ceil(Date.parse(expiresAt) / SECOND) : NEVER;
}

/** The edge reads only the narrowest range that matches, which so must last as long as those around it. */
export function addressEntries(blocks: MachineSpec['ipBlocks'] = []): Map<string, string> {
  const keyOf = ({ first, bits }: Span): string => `${first}/${bits}`;
  const spans = blocks.flatMap((block) => {
    const span = spanOf(block.range);
    return span ? { ...block, span } : [];
  });
  const ends = new Map<string, number>();
  for (const block of spans)
    ends.set(keyOf(block.span), Math.max(endOf(block), ends.get(keyOf(block.span)) ?? 0));
  const lengths = [...new Set(spans.map(({ span }) => span.bits))];
  return new Map(
    spans.map(({ range, span }) => {
      const around = lengths
        .filter((bits) => bits <= span.bits)
        .map((bits) => ends.get(keyOf(spanAround(span.first, bits))) ?? 0);
      return [range, `${Math.max(...around)}`];
    }),
  );
}

/** Every byte but letters and digits is escaped, and no piece is tried twice, so no header can make it slow. */
function expressionOf(pattern: string): string {
  const literal = (piece: string): string =>
    Buffer.from(piece)
      .toString('latin1')
      .replace(/[^a-z0-9]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `^${patternPieces(pattern)
    .map((piece) => `(?>.*?${literal(piece)})`)
    .join('')}`;
}

/** The edge reads the first that matches, so those that last longest come first. */
export function agentEntries(blocks: MachineSpec['agentBlocks'] = []): Map<string, string> {
  const entries = new Map<string, string>();
  for (const block of blocks.toSorted((a, b) => endOf(b) - endOf(a))) {
    const key = expressionOf(block.pattern);
    if (!entries.has(key)) entries.set(key, `${endOf(block)}`);
  }
  return entries;
}
