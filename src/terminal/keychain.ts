const SERVICE = 'bolt-panel';

type Keytar = typeof import('keytar');

/** Gives nothing where keytar is not built or has no keychain to talk to, as on a server. */
async function withKeytar<T>(use: (keytar: Keytar) => Promise<T>): Promise<T | undefined> {
  try {
    return await use((await import('keytar')).default);
  } catch {
    return undefined;
  }
}

export interface Keychain {
  /** Whether the token is now kept there. */
  save(account: string, token: string): Promise<boolean>;
  read(account: string): Promise<string | undefined>;
  remove(account: string): Promise<unknown>;
}

export const systemKeychain: Keychain = {
  save: async (account, token) =>
    (await withKeytar((keytar) => keytar.setPassword(SERVICE, account, token).then(() => true))) ??
    false,
  read: async (account) =>
    (await withKeytar((keytar) => keytar.getPassword(SERVICE, account))) ?? undefined,
  remove: (account) => withKeytar((keytar) => keytar.deletePassword(SERVICE, account)),
};
