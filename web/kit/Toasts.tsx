import type { ReactNode } from 'react';
import { Toaster } from 'sonner';

const ICON_COLORS = { success: '[&_[data-icon]]:text-good', error: '[&_[data-icon]]:text-bad' };

export function Toasts(): ReactNode {
  const toast =
    'flex w-full items-center gap-2 rounded-lg border bg-surface p-4 font-sans text-sm text-ink shadow-lg';
  // A toast can cover a form's button, and stays for as long as the pointer is on it.
  const closeButton = 'order-last ml-auto grid size-6 shrink-0 place-items-center text-muted';
  const classNames = {
    toast,
    closeButton,
    title: 'whitespace-pre-line wrap-anywhere',
    ...ICON_COLORS,
  };
  return (
    <Toaster
      position="bottom-right"
      expand
      closeButton
      toastOptions={{ unstyled: true, closeButtonAriaLabel: 'Dismiss', classNames }}
    />
  );
}
