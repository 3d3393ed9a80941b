// What one call changes, with no job.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { api } from '../../../src/core/api/registry.ts';
import { makeCertificate } from '../../support/pem.ts';
import { makeKey, sshClient } from '../../support/ssh.ts';
import { Fact, presence } from './model.ts';

function choice(name, values, ways) {
  const others = (present) => values.filter((value) => value !== present);
  return new Fact(name, { next: (present, random) => random.pick(others(present)), ...ways });
}

function settingsOf({ platform, send, get, pageOf, pageUrl }, site) {
  const update = (values) => send(api.sites.update, { siteId: site.id, ...values });
  return [
    choice('cache mode', ['static', 'all'], {
      recorded: async () => (await platform.show(site)).cacheMode,
      write: (cacheMode) => update({ cacheMode }),
      async served() {
        const url = pageUrl(site);
        await get(url);
        return { HIT: 'all', BYPASS: 'static' }[(await get(url)).cache];
      },
    }),
    // Two settings in one call, so that half a change shows.
    choice('PHP limits', ['128M 16M', '192M 32M', '256M 64M'], {
      async recorded() {
        const { phpMemoryLimit, phpUploadLimit } = await platform.show(site);
        return `${phpMemoryLimit}M ${phpUploadLimit}M`;
      },
      write(limits) {
        const [phpMemoryLimit, phpUploadLimit] = limits.match(/\d+/g).map(Number);
        return update({ phpMemoryLimit, phpUploadLimit });
      },
      served: async () => (await pageOf(site)).limits,
    }),
    choice('redirect to HTTPS', [true, false], {
      recorded: async () => (await platform.show(site)).forceHTTPS !== '',
      write: (forceHTTPS) => update({ forceHTTPS }),
      served: async () => ({ 301: true, 200: false })[(await get(site.internalUrl)).status],
    }),
  ];
}

function certificateOf({ platform, call, send }, { id: siteId, domain }) {
  const made = [1, 2, 3].map(() => makeCertificate(platform.folder, { names: [domain.name] }));
  const prints = made.map(({ certificate }) => new X509Certificate(certificate).fingerprint256);
  const digits = (print) => print.replaceAll(':', '').toLowerCase();
  const numberOf = (print = '') => prints.map(digits).indexOf(digits(print));
  return choice('certificate', [0, 1, 2], {
    async recorded() {
      const [linked] = (await call(api.domains.show, { siteId, domainId: domain.id })).certificates;
      const shown = linked && (await call(api.certificates.show, { certificateId: linked.id }));
      return numberOf(shown?.fingerprint);
    },
    write(number) {
      const { certificate, privateKey } = made[number];
      return send(api.certificates.import, { domainId: domain.id, certificate, privateKey });
    },
    served: async () => numberOf(await platform.presented(domain.name)),
  });
}

function partsOf({ platform, send, rows, get, pageOf, pageUrl }, site) {
  const siteId = site.id;
  const first = (op, input) => async () => (await rows(op, { siteId, ...input }))[0];
  const name = `passing.site-${siteId}.com`;
  const key = makeKey(platform.folder);
  const localAddress = '127.0.7.1';
  return [
    presence('domain', {
      find: first(api.domains.listInSite, { name }),
      add: () => send(api.domains.create, { siteId, name }),
      remove: ({ id }) => send(api.domains.delete, { siteId, domainId: id }),
      served: async () => ({ 200: true, 404: false })[(await get(platform.address(name))).status],
    }),
    presence('variable', {
      find: first(api.variables.list),
      add: () => send(api.variables.set, { siteId, name: 'COLOUR', value: 'green' }),
      remove: ({ id }) => send(api.variables.unset, { siteId, variableId: id }),
      served: async () => (await pageOf(site)).variable === 'green',
    }),
    presence('cronjob', {
      find: first(api.cronjobs.listInSite),
      add: () => send(api.cronjobs.create, { siteId, schedule: '0 0 1 1 *', command: 'true' }),
      remove: ({ id }) => send(api.cronjobs.delete, { cronjobId: id }),
      // The agent itself is the scheduler, and this is what it works from.
      served: async () =>
        JSON.parse(readFileSync(join(platform.data, `agent/sites/${siteId}.json`))).cronjobs
          .length === 1,
    }),
    presence('SSH key', {
      find: first(api.ssh.listKeys),
      add: () => send(api.ssh.addKey, { siteId, sshkey: key.publicKey }),
      remove: ({ id }) => send(api.ssh.deleteKey, { keyId: id }),
      served: () => sshClient(site, key).getsIn(),
    }),
    presence('blocked address', {
      find: first(api.protections.listIps),
      add: () => send(api.protections.blockIp, { siteId, ipAddress: localAddress }),
      remove: ({ id }) => send(api.protections.unblockIp, { siteId, blockId: id }),
      served: async () => isBlocked(await get(pageUrl(site), { localAddress })),
    }),
  ];
}

function isBlocked({ status }) {
  return { 403: true, 200: false }[status];
}

export function siteFacts(scene, site) {
  const facts = [...settingsOf(scene, site), certificateOf(scene, site), ...partsOf(scene, site)];
  return facts.map((fact) => Object.assign(fact, { name: `${fact.name} of site ${site.id}` }));
}

export function staffFacts({ send, rows, get, pageUrl, source }) {
  const localAddress = '127.0.7.2';
  return [
    presence("staff's block", {
      find: async () => (await rows(api.blocks.listIps))[0],
      add: () => send(api.blocks.blockIp, { ipAddress: localAddress }),
      remove: ({ id }) => send(api.blocks.unblockIp, { blockId: id }),
      served: async () => isBlocked(await get(pageUrl(source), { localAddress })),
    }),
  ];
}
