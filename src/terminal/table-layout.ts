import stringWidth from 'string-width';

export const COLUMN_GAP = 2;
const NARROWEST = 6;
/** The first column names the row, and stays this much wider than the others. */
const NAME_LEAD = 8;
const TIME = /^\d{4}-\d\d-\d\d( \d\d:\d\d)?$/;

const graphemes = new Intl.Segmenter();

/** Cuts or pads text to exactly `width` cells. */
export function fit(text: string, width: number): string {
  if (stringWidth(text) <= width) return text + ' '.repeat(width - stringWidth(text));
  let kept = '';
  for (const { segment } of graphemes.segment(text)) {
    if (stringWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return width < 1 ? '' : fit(`${kept}…`, width);
}

/** Each column's width. While the table is too wide, its widest column gives way. Dates and times hold out longer. */
export function columnWidths(rows: readonly (readonly string[])[], available: number): number[] {
  const widths = (rows[0] ?? []).map((_cell, column) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0),
  );
  let excess = widths.reduce((sum, width) => sum + width + COLUMN_GAP, -COLUMN_GAP) - available;
  const holdsTimes = widths.map((_width, at) => rows.some((row) => TIME.test(row[at] ?? '')));
  for (; excess > 0; excess--) {
    const others = widths.map((width, at) => (holdsTimes[at] ? 0 : width));
    const giving = Math.max(...others) > 2 * NARROWEST ? others : widths;
    const claims = giving.map((width, at) =>
      width <= NARROWEST ? -Infinity : width - (at === 0 ? NAME_LEAD : 0),
    );
    const at = claims.lastIndexOf(Math.max(...claims));
    if (claims[at] === -Infinity) break;
    widths[at] = (widths[at] ?? 0) - 1;
  }
  return widths;
}
