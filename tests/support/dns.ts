import { Resolver } from 'node:dns/promises';
import { afterAll, beforeAll } from 'vitest';
import { startDaemon } from './daemon.ts';
import { freePort } from './ports.ts';

/** Pebble's DNS server, which knows only what a test tells it. It is named in `env` once it runs. */
export function useDns(env) {
  let stop, management;
  const tell = (path, body) =>
    fetch(`http://${management}/${path}`, { method: 'POST', body: JSON.stringify(body) });
  const dns = {
    point: (host, ...addresses) =>
      tell('add-a', { host: `${host}.`, addresses: addresses.length ? addresses : ['127.0.0.1'] }),
    pointV6: (host, address) => tell('add-aaaa', { host: `${host}.`, addresses: [address] }),
    unpoint: (host) => tell('clear-a', { host: `${host}.` }),
    alias: (host, target) => tell('set-cname', { host: `${host}.`, target: `${target}.` }),
    addText: (host, value) => tell('set-txt', { host: `${host}.`, value }),
    allowIssuer: (host, value) =>
      tell('add-caa', { host: `${host}.`, policies: [{ tag: 'issue', value }] }),
    /** Sets the record that each domain of a CDN order waits for. */
    async answerOrder({ entries }) {
      for (const { record_key: name, record_type: type, record_value: value } of entries.flatMap(
        ({ steps }) => Object.values(steps).flatMap(({ validation }) => validation ?? []),
      )) {
        if (type === 'TXT') await dns.addText(name, value);
        if (type === 'CNAME') await dns.alias(name, value);
      }
    },
    fail: (host) => tell('set-servfail', { host: `${host}.` }),
    async answerChallenges({ dnsChallenges }) {
      for (const [name, values] of Object.entries(dnsChallenges))
        for (const value of values) await dns.addText(name, value);
    },
  };
  beforeAll(async () => {
    [env.PANEL_DNS_SERVERS, management] = [
      `127.0.0.1:${await freePort()}`,
      `127.0.0.1:${await freePort()}`,
    ];
    const off = ['-defaultIPv4', '-defaultIPv6', '-http01', '-https01', '-tlsalpn01'].flatMap(
      (flag) => [flag, ''],
    );
    const resolver = new Resolver({ timeout: 200, tries: 1 });
    resolver.setServers([env.PANEL_DNS_SERVERS]);
    const isReady = () => dns.point('ready.test').then(() => resolver.resolve4('ready.test'));
    stop = await startDaemon(
      'pebble-challtestsrv',
      [...off, '-dns01', env.PANEL_DNS_SERVERS, '-management', management],
      isReady,
    );
  });
  afterAll(() => stop?.());
  return dns;
}
