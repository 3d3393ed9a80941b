import { createCipheriv, createDecipheriv, createHash, randomBytes, randomInt } from 'node:crypto';
import { sha256 } from '../system/hash.ts';

const IV_SIZE = 12;
const TAG_SIZE = 16;

/** For secrets that must be read again. Those that are only compared are hashed instead. */
export class Secrets {
  private readonly key: Buffer;

  constructor(secretKey: string) {
    this.key = createHash('sha256').update(secretKey).digest();
  }

  seal(secret: string): string {
    const iv = randomBytes(IV_SIZE);
    const cipher = createCipheriv('aes-256-gcm', this.key, iv);
    const sealed = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), sealed]).toString('base64');
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv('aes-256-gcm', this.key, bytes.subarray(0, IV_SIZE));
    decipher.setAuthTag(bytes.subarray(IV_SIZE, IV_SIZE + TAG_SIZE));
    return Buffer.concat([
      decipher.update(bytes.subarray(IV_SIZE + TAG_SIZE)),
      decipher.final(),
    ]).toString();
  }
}

/** The prefix lets people and secret scanners recognise what they have found. */
export function randomToken(prefix: string): string {
  return `${prefix}_${randomBytes(24).toString('hex')}`;
}

/** A token is random and long, so a plain hash is enough. */
export function tokenHash(token: string): string {
  return sha256(token);
}

// Without the characters that look alike.
const PASSWORD_ALPHABET = 'abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789';

export function randomPassword(): string {
  const pick = (): string => PASSWORD_ALPHABET.charAt(randomInt(PASSWORD_ALPHABET.length));
  return Array.from({ length: 20 }, pick).join('');
}
