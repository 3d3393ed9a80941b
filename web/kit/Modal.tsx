import { useState, type ReactNode } from 'react';
import { onDemand } from './on-demand.tsx';
import type { ModalProps } from './overlays/ModalBox.tsx';

const ModalBox = onDemand(({ ModalBox }) => ModalBox);

/** What has the focus now. A menu is about to close, so its button counts. */
function focusedControl(): HTMLElement | null {
  const menuButton = document.activeElement
    ?.closest('[role=menu]')
    ?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : (document.activeElement as HTMLElement);
}

export function Modal(props: ModalProps): ReactNode {
  const [opener] = useState(focusedControl);
  return <ModalBox {...props} opener={opener} />;
}

export function ButtonRow({ children }: { readonly children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2">{children}</div>;
}
