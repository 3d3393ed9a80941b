import QRCode from 'qrcode';

const MARGIN = 2;

/** Rows of modules, true where dark, with the light margin that scanners need. */
export function qrRows(text: string): boolean[][] {
  const { modules } = QRCode.create(text, { errorCorrectionLevel: 'L' });
  const places = Array.from({ length: modules.size + 2 * MARGIN }, (_, index) => index - MARGIN);
  const isInside = (place: number): boolean => place >= 0 && place < modules.size;
  return places.map((y) =>
    places.map((x) => isInside(x) && isInside(y) && modules.get(y, x) === 1),
  );
}

/** Two rows to a line, to be drawn dark on light. */
export function qrLines(text: string): string[] {
  const rows = qrRows(text);
  return rows.flatMap((row, y) =>
    y % 2 === 0
      ? row.map((top, x) => ' ▄▀█'[2 * Number(top) + Number(rows[y + 1]?.[x] ?? false)]).join('')
      : [],
  );
}
