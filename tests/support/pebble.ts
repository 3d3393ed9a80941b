import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { startDaemon } from './daemon.ts';
import { useDns } from './dns.ts';
import { makeCertificate } from './pem.ts';
import { Platform } from './platform.ts';
import { freePort } from './ports.ts';
import { runningForFile } from './use-platform.ts';
import { visit } from './visit.ts';

export async function startPebble({ env, folder }, tls, more = {}) {
  const [listenAddress, managementListenAddress] = [
    `127.0.0.1:${await freePort()}`,
    `127.0.0.1:${await freePort()}`,
  ];
  const config = join(folder, `pebble-${listenAddress}.json`);
  const ports = { httpPort: Number(env.PANEL_HTTP_PORT), tlsPort: Number(env.PANEL_HTTPS_PORT) };
  const pebble = {
    listenAddress,
    managementListenAddress,
    certificate: tls.path,
    privateKey: tls.keyPath,
    certificateValidityPeriod: 90 * 86400,
  };
  writeFileSync(config, JSON.stringify({ pebble: { ...pebble, ...ports, ...more } }));
  const get = (address, path) =>
    visit(`https://${address}/${path}`, {
      ca: tls.certificate,
      servername: '',
      checkServerIdentity() {},
    });
  // Left to itself it sleeps, refuses nonces and reuses authorizations at random.
  // Even at 0 it reuses one in a hundred: a test that must prove a name again needs a new account.
  const steady = { PEBBLE_VA_NOSLEEP: '1', PEBBLE_WFE_NONCEREJECT: '0', PEBBLE_AUTHZREUSE: '0' };
  const isReady = () =>
    Promise.all([get(listenAddress, 'dir'), get(managementListenAddress, 'roots/0')]);
  const stop = await startDaemon(
    'pebble',
    ['-config', config, '-dnsserver', env.PANEL_DNS_SERVERS],
    isReady,
    { env: steady },
  );
  return {
    stop,
    directory: `https://${listenAddress}/dir`,
    root: (await get(managementListenAddress, 'roots/0')).text,
  };
}

/** Gives a platform that is not yet started a DNS server and two authorities, the second with account binding. */
export function useAuthorities(platform) {
  const world = { dns: useDns(platform.env) };
  beforeAll(async () => {
    await platform.choosePorts();
    const tls = makeCertificate(platform.folder, { names: ['127.0.0.1'] });
    const key = randomBytes(32).toString('base64url');
    world.free = await startPebble(platform, tls);
    world.paid = await startPebble(platform, tls, {
      externalAccountBindingRequired: true,
      externalAccountMACKeys: { 'kid-1': key },
    });
    Object.assign(platform.env, {
      PANEL_ACME_CA_FILE: tls.path,
      PANEL_ACME_DIRECTORY: world.free.directory,
      PANEL_SECTIGO_DIRECTORY: world.paid.directory,
      PANEL_SECTIGO_EAB_KID: 'kid-1',
      PANEL_SECTIGO_EAB_KEY: key,
    });
  });
  afterAll(() => Promise.all([world.free?.stop(), world.paid?.stop()]));
  return world;
}

/** `useMore` starts further stand-ins, and names them in the settings that it is given. Its result is `more`. */
export function usePlatformWithAuthorities(env, useMore) {
  const platform = new Platform(env);
  const more = useMore?.(platform.env, platform);
  const world = useAuthorities(platform);
  return Object.assign(world, { more, platform: runningForFile(platform) });
}
