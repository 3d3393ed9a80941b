import { createContext, Fragment, useContext, useMemo, useState, type ReactNode } from 'react';

/** Shows a dialog. It is given the function that closes it. */
type OpenDialog = (draw: (close: () => void) => ReactNode) => void;

const DialogContext = createContext<OpenDialog>(() => undefined);

let lastId = 0;

/** Dialogs live above the pages, so that one can outlast the page that opened it. */
export function DialogProvider({ children }: { readonly children: ReactNode }): ReactNode {
  const [dialogs, setDialogs] = useState<{ id: number; body: ReactNode }[]>([]);
  const open = useMemo<OpenDialog>(
    () => (draw) => {
      const id = ++lastId;
      const body = draw(() => setDialogs((all) => all.filter((dialog) => dialog.id !== id)));
      setDialogs((all) => [...all, { id, body }]);
    },
    [],
  );
  return (
    <DialogContext value={open}>
      {children}
      {dialogs.map(({ id, body }) => (
        <Fragment key={id}>{body}</Fragment>
      ))}
    </DialogContext>
  );
}

export function useOpenDialog(): OpenDialog {
  return useContext(DialogContext);
}
