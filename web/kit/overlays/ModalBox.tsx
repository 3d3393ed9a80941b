import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Button } from '../Button.tsx';

export interface ModalProps {
  readonly title: string;
  readonly description?: string;
  /** A stray click outside, or Back, does not close it: what it shows cannot be had again. */
  readonly sticky?: boolean;
  readonly children: ReactNode;
  onClose(): void;
}

/** Radix would start at the first of a group of choices, which then looks chosen too. */
function focusChosen(event: Event): void {
  const first = (event.target as HTMLElement).querySelector('input, select, textarea, button');
  const chosen = first?.closest('fieldset')?.querySelector<HTMLElement>(':checked');
  if (!chosen) return;
  event.preventDefault();
  chosen.focus({ preventScroll: true });
}

export function ModalBox({
  title,
  description,
  sticky,
  children,
  opener,
  onClose,
}: ModalProps & { readonly opener: HTMLElement | null }): ReactNode {
  // After the browser's Back it would stand over a page that it has nothing to do with.
  const onBack = useEffectEvent(() => sticky || onClose());
  useEffect(() => {
    const listener = (): void => void onBack();
    addEventListener('popstate', listener);
    return () => removeEventListener('popstate', listener);
  }, []);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* On the boxes' own level, so that it also shades a dialog below this one. */}
        <Dialog.Overlay className="fixed inset-0 z-50 bg-shade" />
        <Dialog.Content
          {...(!description && { 'aria-describedby': undefined })}
          onOpenAutoFocus={focusChosen}
          onCloseAutoFocus={() => opener?.focus()}
          onInteractOutside={(event) => sticky && event.preventDefault()}
          className="fixed top-1/2 left-1/2 z-50 max-h-[90dvh] w-[90vw] -translate-1/2 flex flex-col gap-4 overflow-y-auto rounded-xl border bg-surface p-6 shadow-xl md:w-[678px]"
        >
          <Dialog.Title className="pr-8 text-lg font-semibold wrap-anywhere">{title}</Dialog.Title>
          {description && (
            <Dialog.Description className="whitespace-pre-line text-muted wrap-anywhere">
              {description}
            </Dialog.Description>
          )}
          <div className="space-y-4">{children}</div>
          <Button
            look="quiet"
            aria-label="Close"
            onClick={onClose}
            className="absolute top-4 right-4"
          >
            <X aria-hidden />
          </Button>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
