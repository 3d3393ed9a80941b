import { generateKeyPairSync } from 'node:crypto';

/** What an agent sends, with an address on this machine that nothing listens at. */
export function joinInput(token, namedCurve = 'P-256') {
  const { publicKey } = generateKeyPairSync('ec', { namedCurve });
  return {
    token,
    publicKey: publicKey.export({ type: 'spki', format: 'pem' }),
    address: '127.0.0.1',
    port: 19999,
  };
}
