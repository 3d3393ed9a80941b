import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { api } from '../../src/core/api/registry.ts';
import { readFrames } from '../../src/core/client/frames.ts';
import { shellWord } from '../../src/core/rules/text.ts';
import { unique } from './people.ts';

const GIT =
  'git -c user.name=Test -c user.email=test@example.com -c init.defaultBranch=main -c protocol.file.allow=always';

/** A real git host on loopback: repositories in a site of their own, behind the platform's OpenSSH. */
class GitHost {
  static async open(platform) {
    return Object.assign(new GitHost(), { platform, site: await platform.createSite() });
  }

  /** Runs a script, in which `git` is set up, with `name` as the current repository. */
  async run(name, script) {
    const enter = `git() { command ${GIT} "$@"; }; git init -q ~/${name}; cd ~/${name}`;
    const { client } = this.platform.admin;
    const answer = await client.call(
      api.sites.exec,
      { siteId: this.site.id, command: ['sh', '-ec', `${enter}; ${script}`] },
      { body: Readable.from([]) },
    );
    let said = '';
    for await (const { channel, payload } of readFrames(answer)) {
      if (channel !== 'exit') said += Buffer.from(payload);
      else if (payload[0] !== 0) throw new Error(`${script}: ${said}`);
    }
    return said.trim();
  }

  /** `commit` writes files, or with null removes them, and gives the commit's hash. */
  async repository(files, name = `${unique('repo')}.git`) {
    const { internalName, sshHost, sshPort } = this.site;
    const run = (script) => this.run(name, script);
    const write = ([path, text]) =>
      text === null
        ? `git rm -qr ${shellWord(path)}`
        : `mkdir -p ${shellWord(dirname(path))}; printf %s ${shellWord(text)} > ${shellWord(path)}`;
    const commit = (changes, message = 'A change') =>
      run(
        [
          ...Object.entries(changes).map(write),
          'git add -A',
          `git commit -qm ${shellWord(message)}`,
          'git rev-parse HEAD',
        ].join('; '),
      );
    return {
      name,
      url: `ssh://${internalName}@${sshHost}:${sshPort}/~/${name}`,
      run,
      commit,
      first: await commit(files, 'The first commit'),
    };
  }

  trust(sshkey) {
    return this.platform.admin.client.call(api.ssh.addKey, { siteId: this.site.id, sshkey });
  }

  /** A repository that the site is connected to, and may read. */
  async connect(site, files, settings = {}) {
    const repository = await this.repository(files);
    const git = await this.platform.admin.client.call(api.git.connect, {
      siteId: site.id,
      repodef: repository.url,
      ...settings,
    });
    await this.trust(git.publickey);
    return { ...repository, git };
  }
}

const hosts = new WeakMap();

export function gitHostOf(platform) {
  if (!hosts.has(platform)) hosts.set(platform, GitHost.open(platform));
  return hosts.get(platform);
}
