import type { ReactNode } from 'react';
import { openChat } from '../../data/chat.ts';
import { useBrand, useSession } from '../../data/session.ts';
import { Button, ButtonLink } from '../../kit/Button.tsx';

/** Opens the provider's chat, or else its support page. It is absent if there is neither. */
export function SupportButton(): ReactNode {
  const supportUrl = useBrand()?.supportUrl;
  if (useSession().user.chat) return <Button onClick={openChat}>Chat with support</Button>;
  return (
    supportUrl && (
      <ButtonLink to={supportUrl} target="_blank" rel="noreferrer">
        Contact support
      </ButtonLink>
    )
  );
}
