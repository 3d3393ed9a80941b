import type { UserInfo } from '../../src/core/api/auth.ts';

interface ChatWindow {
  chatwootSDK?: { run(options: { websiteToken: string; baseUrl: string }): void };
  $chatwoot?: {
    setUser(id: string, user: object): void;
    toggle(state: 'open'): void;
    reset(): void;
  };
}

const host = window as ChatWindow;
let startedFor: number | undefined;

/** Only customers are given a chat, and only where the provider has one. */
export function startChat({
  chat,
  user_id,
  account_name: name,
  account_email: email,
}: UserInfo): void {
  // A session can lapse with the page still open, and whoever signs in next must not get its chat.
  if (startedFor !== undefined && startedFor !== user_id) {
    endChat();
    return location.reload();
  }
  if (!chat || startedFor !== undefined) return;
  startedFor = user_id;
  addEventListener('chatwoot:ready', () =>
    host.$chatwoot?.setUser(`${user_id}`, { name, email, identifier_hash: chat.userHash }),
  );
  const script = Object.assign(document.createElement('script'), {
    src: `${chat.url}/packs/js/sdk.js`,
  });
  script.onload = () =>
    host.chatwootSDK?.run({ websiteToken: chat.websiteToken, baseUrl: chat.url });
  document.head.append(script);
}

export function openChat(): void {
  host.$chatwoot?.toggle('open');
}

export function endChat(): void {
  host.$chatwoot?.reset();
}
