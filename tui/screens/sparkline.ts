const BARS = '▁▂▃▄▅▆▇█';

/** A period with no measure is a gap. */
export function sparkline(values: readonly (number | null)[]): string {
  const highest = Math.max(...values.map(Number));
  return values
    .map((value) =>
      value === null ? ' ' : BARS[Math.ceil((value / (highest || 1)) * (BARS.length - 1))],
    )
    .join('');
}
