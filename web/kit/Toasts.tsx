import type { ReactNode } from 'react';
import { Toaster } from 'sonner';

const ICON_COLORS = { success: '[&_[data-icon]]:text-good', error: '[&_[data-icon]]:text-bad' };

export function Toasts(): ReactNode {
  const toast =
    'flex w-full items-center gap-2 rounded-lg border bg-surface p-4 font-sans text-sm text-ink shadow-lg';
  const classNames = { toast, title: 'whitespace-pre-line wrap-anywhere', ...ICON_COLORS };
  return <Toaster position="bottom-right" expand toastOptions={{ unstyled: true, classNames }} />;
}
