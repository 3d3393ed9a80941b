import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Download } from '../../core/api/output.ts';
import { lineText, NOTHING_DUE } from '../../core/rules/billing.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { amountText, documentNumber } from '../../core/rules/money.ts';
import type { Services } from '../services.ts';
import { getInvoice, linesOf, type DocumentKind, type InvoiceRow, type NoteRow } from './books.ts';

type Pdf = PDFKit.PDFDocument;

const MARGIN = 56;
const AMOUNT_WIDTH = 110;

let font: Buffer | undefined;

/** DejaVu has every European script. Read at the start, since a server that has given up root may not reach it. */
export function loadFont(): Buffer {
  return (font ??= readFileSync(
    createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf'),
  ));
}

function widthOf(pdf: Pdf): number {
  return pdf.page.width - 2 * MARGIN;
}

function sideBySide(pdf: Pdf, left: string, right: string, rightWidth: number): void {
  const [leftBox, rightBox] = [
    { width: widthOf(pdf) - rightWidth - 12 },
    { width: rightWidth, align: 'right' as const },
  ];
  const height = Math.max(pdf.heightOfString(left, leftBox), pdf.heightOfString(right, rightBox));
  if (pdf.y + height > pdf.page.maxY()) pdf.addPage();
  const top = pdf.y;
  pdf
    .text(right, pdf.page.width - MARGIN - rightWidth, top, rightBox)
    .text(left, MARGIN, top, leftBox);
  pdf.y = top + height + 6;
}

function rule(pdf: Pdf): void {
  pdf
    .moveTo(MARGIN, pdf.y)
    .lineTo(pdf.page.width - MARGIN, pdf.y)
    .lineWidth(0.5)
    .stroke('#999');
  pdf.y += 8;
}

/** Only what was fixed at its issue, so that it reads the same whenever it is made. */
function draw(pdf: Pdf, kind: DocumentKind, document: InvoiceRow | NoteRow): void {
  const money = (cents: number): string => `${amountText(cents)} ${document.currency}`;
  const lines = linesOf(document);
  const number = documentNumber(kind, document.id);
  const dates = [
    `Date: ${formatDate(document.created_at)}`,
    'due_at' in document && `Due: ${formatDate(document.due_at)}`,
    'invoice_id' in document &&
      document.invoice_id &&
      `For ${documentNumber('invoices', document.invoice_id)}`,
  ];
  pdf
    .fontSize(20)
    .text(`${kind === 'invoices' ? 'Invoice' : 'Credit note'} ${number}`)
    .fontSize(10)
    .moveDown(0.5);
  pdf.text(dates.filter(Boolean).join('\n')).moveDown(2);
  sideBySide(pdf.fillColor('#666'), 'To', 'From', widthOf(pdf) / 2);
  sideBySide(pdf.fillColor('black'), document.buyer, document.seller, widthOf(pdf) / 2);
  pdf.moveDown(2);
  rule(pdf);
  for (const line of lines) sideBySide(pdf, lineText(line), money(line.amount), AMOUNT_WIDTH);
  rule(pdf);
  const rates = [...new Set(lines.map(({ taxRate }) => `${taxRate}%`))].join(', ');
  sideBySide(pdf, 'Subtotal', money(document.subtotal), AMOUNT_WIDTH);
  sideBySide(pdf, `Tax (${rates})`, money(document.tax), AMOUNT_WIDTH);
  sideBySide(pdf.fontSize(12), 'Total', money(document.total), AMOUNT_WIDTH + 30);
}

/** Below the document, and as things stand now, so that nobody transfers what is not due. */
function howToPay(invoice: InvoiceRow, bankDetails?: string): string {
  const { id, amount_due, total, currency } = invoice;
  if (invoice.voided_at) return 'This invoice is void.';
  if (amount_due === 0) return NOTHING_DUE;
  return [
    amount_due < total &&
      `After credit and payments, ${amountText(amount_due)} ${currency} is left to pay.`,
    bankDetails &&
      `Bank transfer, with ${documentNumber('invoices', id)} as the reference:\n${bankDetails}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function documentPdf(
  { db, settings }: Services,
  kind: DocumentKind,
  id: number,
): Promise<Download> {
  const document = await (kind === 'invoices'
    ? getInvoice(db, id)
    : db.selectFrom('credit_notes').selectAll().where('id', '=', id).executeTakeFirstOrThrow());
  const { default: PdfDocument } = await import('pdfkit');
  const number = documentNumber(kind, id);
  const info = { Title: number, CreationDate: new Date(document.created_at) };
  // With no name here it loads no font of its own, whose files are not in the bundle.
  const pdf = new PdfDocument({ size: 'A4', margin: MARGIN, font: '', info }).font(loadFont());
  draw(pdf, kind, document);
  if ('amount_due' in document)
    pdf.fontSize(10).moveDown(2).text(howToPay(document, settings.bankDetails));
  pdf.end();
  return { name: `${number}.pdf`, bytes: Readable.from([await buffer(pdf)]) };
}
