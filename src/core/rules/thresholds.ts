import { UNLIMITED } from './units.ts';

/** In percent of an allowance. */
export const NEARLY_FULL = 80;
export const FULL = 100;

export function hasReached(percent: number, used: number, allowed: number): boolean {
  return allowed !== UNLIMITED && used > 0 && 100 * used >= percent * allowed;
}
