import { generateKeyPairSync, randomBytes } from 'node:crypto';

const TYPE = 'ssh-ed25519';

function number(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function fields(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(
    values.map((value) => Buffer.from(value)).flatMap((bytes) => [number(bytes.length), bytes]),
  );
}

/** In OpenSSH's own format (its PROTOCOL.key), since Debian 12's ssh reads an Ed25519 key in no other. */
export function newDeployKey(comment: string): { privateKey: string; publicKey: string } {
  const { d = '', x = '' } = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  const [seed, point] = [Buffer.from(d, 'base64url'), Buffer.from(x, 'base64url')];
  const check = randomBytes(4);
  const secret = Buffer.concat([
    check,
    check,
    fields(TYPE, point, Buffer.concat([seed, point]), comment),
  ]);
  const padding = Buffer.from([1, 2, 3, 4, 5, 6, 7].slice(0, -secret.length & 7));
  const file = Buffer.concat([
    Buffer.from('openssh-key-v1\0'),
    fields('none', 'none', ''),
    number(1),
    fields(fields(TYPE, point), Buffer.concat([secret, padding])),
  ]);
  const armour = (edge: string): string => `-----${edge} OPENSSH PRIVATE KEY-----\n`;
  return {
    privateKey:
      armour('BEGIN') + file.toString('base64').replace(/.{1,70}/g, '$&\n') + armour('END'),
    publicKey: `${TYPE} ${fields(TYPE, point).toString('base64')} ${comment}`,
  };
}
