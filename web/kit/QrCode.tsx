import type { ReactNode } from 'react';
import { qrRows } from '../../src/core/rules/qr.ts';

/** Dark on light in every theme, as scanners expect. */
export function QrCode({ text }: { readonly text: string }): ReactNode {
  const rows = qrRows(text);
  const path = rows
    .flatMap((row, y) => row.flatMap((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : [])))
    .join('');
  return (
    <svg
      role="img"
      aria-label="QR code"
      viewBox={`0 0 ${rows.length} ${rows.length}`}
      shapeRendering="crispEdges"
      className="mx-auto size-52 bg-[#fff]"
    >
      <path d={path} fill="#000" />
    </svg>
  );
}
