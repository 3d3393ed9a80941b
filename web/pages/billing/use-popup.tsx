import { useState, type ReactNode } from 'react';
import { errorText } from '../../../src/core/client/error-text.ts';
import { POPUP_BLOCKED } from '../../../src/core/rules/billing.ts';
import { Notice } from '../../kit/Notice.tsx';

interface Popup {
  readonly busy: boolean;
  /** Why it is not open, with a link if the browser has stopped it. */
  readonly notice: ReactNode;
  open(): Promise<void>;
}

/** A page of the billing provider's, in a window beside the panel. */
export function usePopup(addressOf: () => Promise<string | null>): Popup {
  const [state, setState] = useState<{ busy?: boolean; failure?: string; link?: string }>({});

  const open = async (): Promise<void> => {
    // Browsers allow a popup only during the click, which is before its address is known.
    const opened = window.open('', '_blank', 'popup,width=520,height=760');
    setState({ busy: true });
    try {
      const link = await addressOf();
      // Without an address there is nothing left to do there.
      if (link) opened?.location.assign(link);
      else opened?.close();
      setState(opened || !link ? {} : { failure: POPUP_BLOCKED, link });
    } catch (error) {
      opened?.close();
      setState({ failure: errorText(error) });
    }
  };
  const link = state.link && (
    <a href={state.link} target="_blank" rel="noreferrer" className="link">
      Open the page
    </a>
  );
  return {
    open,
    busy: state.busy === true,
    notice: (
      <Notice tone="bad" action={link}>
        {state.failure}
      </Notice>
    ),
  };
}
