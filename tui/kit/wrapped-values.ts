import type { LabelledValue } from './ValueList.tsx';

/** The mark of the selected line, and the gap after the label. */
const MARGIN = 4;

/** A long value on as many lines as it needs. Each of them copies the whole. */
export function wrappedValues(
  whole: LabelledValue,
  width: number,
  longestLabel = 14,
): LabelledValue[] {
  const room = Math.max(10, width - MARGIN - longestLabel);
  const pieces = whole.value.match(new RegExp(`.{1,${room}}(?= |$)|.{1,${room}}`, 'gu')) ?? [''];
  return pieces.map((piece, index) => ({
    ...whole,
    copied: whole.value,
    ...(index === 0 ? { value: piece } : { label: '', value: piece.trimStart() }),
  }));
}
