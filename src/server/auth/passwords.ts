import { hash, verify } from '@node-rs/argon2';
import { composed } from '../../core/rules/text.ts';

/** The same password can arrive composed or decomposed, depending on the keyboard. */
export function hashPassword(password: string): Promise<string> {
  return hash(composed(password));
}

/** With no stored hash it takes as long, so that timing does not tell who has an account. */
export async function checkPassword(
  stored: string | undefined,
  password: string,
): Promise<boolean> {
  if (stored !== undefined) return verify(stored, composed(password));
  await hashPassword(password);
  return false;
}
