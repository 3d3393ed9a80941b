import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button } from '../Button.tsx';

export interface ModalProps {
  readonly title: string;
  readonly description?: string;
  /** A stray click outside does not close it: what it shows cannot be had again. */
  readonly sticky?: boolean;
  readonly children: ReactNode;
  onClose(): void;
}

export function ModalBox({
  title,
  description,
  sticky,
  children,
  opener,
  onClose,
}: ModalProps & { readonly opener: HTMLElement | null }): ReactNode {
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-shade/50" />
        <Dialog.Content
          {...(!description && { 'aria-describedby': undefined })}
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
