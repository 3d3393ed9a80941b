import type { User } from '../../src/core/api/users.ts';
import { parseJson } from '../../src/core/client/transport.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';

export type ActedFor = Pick<User, 'id' | 'customerId' | 'name' | 'email'>;

const KEY = 'actingFor';

/** Read once, and kept for one tab, so that a page never mixes two people's answers. */
export const actedFor = parseJson(sessionStorage.getItem(KEY) ?? '') as ActedFor | undefined;

export function beginActing({ id, customerId, name, email }: ActedFor): void {
  sessionStorage.setItem(KEY, JSON.stringify({ id, customerId, name, email }));
  location.assign(webPaths.landing);
}

export function forgetActing(): void {
  sessionStorage.removeItem(KEY);
}

export function endActing(path: string): void {
  forgetActing();
  location.assign(path);
}
