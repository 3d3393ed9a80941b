import type { User } from '../api/users.ts';

export function actingText({ name, email }: Pick<User, 'name' | 'email'>): string {
  return `Acting for ${name} (${email})`;
}
