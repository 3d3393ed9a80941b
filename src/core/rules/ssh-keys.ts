import * as z from 'zod';
import { printable } from './text.ts';

const NOT_A_KEY =
  'This is not an SSH public key. It is one line that starts with ssh-ed25519 or ssh-rsa, as in a .pub file.';
const PRIVATE = 'This is a private key, which must stay with you. Give the .pub file instead.';

/** By the name on the wire: the label, how many fields follow that name, and the bits. */
const TYPES: Readonly<
  Record<string, readonly [label: string, fields: number, bits?: number] | undefined>
> = {
  'ssh-ed25519': ['Ed25519', 1, 256],
  'ssh-rsa': ['RSA', 2],
  'ecdsa-sha2-nistp256': ['ECDSA', 2, 256],
  'ecdsa-sha2-nistp384': ['ECDSA', 2, 384],
  'ecdsa-sha2-nistp521': ['ECDSA', 2, 521],
  'sk-ssh-ed25519@openssh.com': ['Ed25519-SK', 2, 256],
  'sk-ecdsa-sha2-nistp256@openssh.com': ['ECDSA-SK', 3, 256],
};

export interface PublicKey {
  /** The type and the key, with no comment. */
  readonly line: string;
  readonly comment: string;
  readonly type: string;
  readonly bits: number;
}

/** The length-prefixed fields of a key, or nothing if it is cut off or has more. */
function fieldsOf(base64: string): string[] | undefined {
  if (!/^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/.test(base64))
    return undefined;
  const fields: string[] = [];
  for (let rest = atob(base64); rest !== '';) {
    const length = [...rest.slice(0, 4)].reduce((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
    if (rest.length < 4 + length) return undefined;
    fields.push(rest.slice(4, 4 + length));
    rest = rest.slice(4 + length);
  }
  return fields;
}

function bitsOf(number: string): number {
  const digits = number.replace(/^\0+/, '');
  return (digits.length - 1) * 8 + digits.charCodeAt(0).toString(2).length;
}

function keyOf(base64: string, comment: string): PublicKey | undefined {
  const [name = '', ...fields] = fieldsOf(base64) ?? [];
  const [type, count, bits] = (Object.hasOwn(TYPES, name) && TYPES[name]) || [];
  if (!type || fields.length !== count) return undefined;
  return {
    line: `${name} ${base64}`,
    comment: printable(comment).trim().slice(0, 255),
    type,
    bits: bits ?? bitsOf(fields[1] ?? ''),
  };
}

/** RFC 4716, which PuTTYgen saves. */
function fromExport(text: string): PublicKey | undefined {
  const lines = text
    .replace(/\\[ \t]*\n/g, '')
    .split('\n')
    .slice(1, -1)
    .map((line) => line.trim());
  const comment = lines.find((line) => /^comment:/i.test(line))?.replace(/^comment:\s*"?|"$/gi, '');
  return keyOf(lines.filter((line) => !line.includes(':')).join(''), comment ?? '');
}

/** A mail program may have broken the line, so words are joined until they make a key. */
function fromLine(text: string): PublicKey | undefined {
  const [name, ...words] = text.split(/\s+/);
  for (let taken = 1; taken <= Math.min(words.length, 60); taken++) {
    const key = keyOf(words.slice(0, taken).join(''), words.slice(taken).join(' '));
    if (key) return key.line.startsWith(`${name} `) ? key : undefined;
  }
}

function read(typed: string): PublicKey | string {
  if (/PRIVATE KEY|PuTTY-User-Key-File/.test(typed)) return PRIVATE;
  const text = typed.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  if ((text.match(/^\S+ AAAA|^---- BEGIN/gm) ?? []).length > 1)
    return 'This holds several keys. Add one at a time.';
  const key = text.startsWith('---- BEGIN SSH2 PUBLIC KEY') ? fromExport(text) : fromLine(text);
  if (!key)
    return text.startsWith('ssh-dss')
      ? 'DSA keys are no longer safe. Make one with `ssh-keygen -t ed25519`.'
      : NOT_A_KEY;
  return key.type === 'RSA' && key.bits < 2048 ? 'An RSA key needs at least 2048 bits.' : key;
}

export const publicKey = z
  .string('The field cannot be empty.')
  .trim()
  .min(1, 'The field cannot be empty.')
  .max(20_000, NOT_A_KEY)
  .transform((typed, context) => {
    const key = read(typed);
    if (typeof key !== 'string') return key;
    context.addIssue({ code: 'custom', message: key });
    return z.NEVER;
  });
