import { useSyncExternalStore } from 'react';

type Key = 'theme' | 'expiry' | 'redirectPath' | 'verificationEmail' | 'copies';

export function stored(key: Key): string | null {
  return localStorage.getItem(key);
}

export function store(key: Key, value: string | null): void {
  if (value === null) localStorage.removeItem(key);
  else localStorage.setItem(key, value);
  // Browsers tell only the other tabs.
  dispatchEvent(new StorageEvent('storage', { key }));
}

function subscribe(listener: () => void): () => void {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

export function useStored(key: Key): string | null {
  return useSyncExternalStore(subscribe, () => stored(key));
}
