import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { freePort, TEST_SETTINGS } from './ports.ts';
import { branchName, removeGroup } from '../../src/agent/limits/groups.ts';
import { survey } from '../../src/agent/limits/hierarchies.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { sendSignal } from '../../src/system/process-id.ts';
import { waitUntil } from '../../src/system/waiting.ts';
import { callPanel } from './cli.ts';
import { PANEL, run, runPanel, start, wordsOf } from './commands.ts';
import { copyEmptyMariadb } from './empty-mariadb.ts';
import { ON_DISK, removeFolder, scratchFolder } from './folders.ts';
import { ADMIN, signIn, unique } from './people.ts';
import { childrenOf, commandOf, recorded, recordedFamily } from './processes.ts';

/** A data folder, and the real `panel` processes that run on it. */
export class Platform {
  processes = [];

  /**
   * `options` are passed on to each process, such as `uid` or another `bin`. `within` is a
   * command that starts them, such as one that enters a network namespace. With
   * `fromNothing` it is on the disk, and makes all of its data folder itself. */
  constructor(env = {}, { fromNothing = false, ...options } = {}) {
    this.fromNothing = fromNothing;
    this.folder = fromNothing ? scratchFolder(ON_DISK) : scratchFolder();
    this.data = join(this.folder, 'data');
    this.options = options;
    this.env = {
      PANEL_CONFIG_DIR: join(this.folder, 'config'),
      PANEL_ADMIN_EMAIL: ADMIN.email,
      PANEL_ADMIN_PASSWORD: ADMIN.password,
      PANEL_WORDPRESS_SOURCE: 'debian',
      PANEL_WORDPRESS_OFFLINE: 'true',
      // Or a run that passes the hour would get backups that it has not asked for.
      PANEL_BACKUP_TIME: 'off',
      ...TEST_SETTINGS,
      ...env,
    };
  }

  async choosePorts() {
    for (const name of ['PANEL_PORT', 'PANEL_HTTP_PORT', 'PANEL_HTTPS_PORT', 'PANEL_SSH_PORT']) {
      if (!(name in this.env)) this.env[name] = String(await freePort());
    }
  }

  /** Starts `serve` or `agent`, and settles once it has said that it is ready. */
  async launch(...args) {
    await this.choosePorts();
    const hasAgent = !args.includes('--no-agent') && !args.includes('--api');
    if (hasAgent && !this.fromNothing) copyEmptyMariadb(this.data);
    const { bin = PANEL, within = [], ...options } = this.options;
    const [program, ...words] = [...within, process.execPath, bin, ...args];
    const started = start(program, [...words, '--data', this.data, '--json'], {
      ...options,
      env: this.env,
    });
    this.processes.push(started);
    await waitUntil(
      () => started.output.stdout.includes('\n') || started.child.exitCode !== null,
      100_000,
    );
    if (!started.output.stdout) throw new Error(`It did not start: ${started.output.stderr}`);
    const end = (signal) => started.child.kill(signal) && started.done;
    return { ...started, end, ready: JSON.parse(started.output.stdout) };
  }

  async serve(...args) {
    this.server = await this.launch('serve', ...args);
    this.url = this.server.ready.url;
    assert.deepEqual(this.loggedErrors(), []);
    if (this.env.PANEL_ADMIN_PASSWORD) this.admin ??= await signIn(this.url, ADMIN);
    return this;
  }

  /** Runs the built CLI. It gets a process of its own only when a `bin` or a `uid` is given. */
  panel(words, { env, ...options } = {}) {
    const { bin, uid } = { ...this.options, ...options };
    return (bin || uid ? runPanel : callPanel)(words, {
      ...this.options,
      cwd: this.folder,
      ...options,
      env: { ...this.env, ...env },
    });
  }

  panelAs({ token }, words) {
    return this.panel(words, { env: { PANEL_URL: this.url, PANEL_TOKEN: token } });
  }

  /** Runs a shell script in the site and gives its output. It must succeed. */
  async shell(site, script, input = '') {
    const { code, stdout, stderr } = await this.panel(
      ['exec', '--site', `${site.id}`, '--', 'sh', '-ec', script],
      { input },
    );
    if (code !== 0) throw new Error(`${script} exited ${code}: ${stderr}`);
    return stdout;
  }

  writeFile(site, name, content) {
    return this.shell(site, `mkdir -p "$(dirname '${name}')"; cat > '${name}'`, content);
  }

  /** A new Bolt's first site, with these files in its web root. */
  async createSite({ files = {}, person = this.admin, ...input } = {}) {
    const { data, jobId } = await person.client.send(boltsApi.create, {
      name: unique('site'),
      ...input,
    });
    if (jobId) await watchJob(person.client, jobId);
    const site = await this.show(data.environments[0]);
    for (const [name, content] of Object.entries(files)) await this.writeFile(site, name, content);
    return site;
  }

  show(site) {
    return this.admin.client.call(sitesApi.show, { siteId: site.id });
  }

  address(name, scheme = 'http') {
    return `${scheme}://${name}:${this.env[`PANEL_${scheme.toUpperCase()}_PORT`]}`;
  }

  /** The fingerprint of the certificate that the edge presents for this name. */
  async presented(servername) {
    const socket = connect({
      host: '127.0.0.1',
      port: Number(this.env.PANEL_HTTPS_PORT),
      servername,
      rejectUnauthorized: false,
    });
    await once(socket, 'secureConnect');
    const { fingerprint256 } = socket.getPeerCertificate();
    socket.destroy();
    return fingerprint256;
  }

  /** Runs `panel`, which must succeed, and gives its JSON. */
  async json(words, options) {
    const { code, json, stderr } = await this.panel([...wordsOf(words), '--json'], options);
    assert.equal(code, 0, stderr);
    return json;
  }

  /** Where the site's folder is on this machine. */
  hostFolder(site) {
    return join(this.data, site.webRoot, '../..');
  }

  /** The child of `panel serve` that answers the API. */
  apiPid() {
    return childrenOf(this.server.child.pid).find((pid) => commandOf(pid).includes('server.js'));
  }

  /** How many objects Varnish holds, by its own count. */
  async cachedObjects() {
    const [, folder] = / -n (\S+)/.exec(commandOf(recorded(this.data).varnish.main.pid));
    const { json } = await run('varnishstat', ['-n', folder, '-j', '-I', 'MAIN.n_object']);
    return json.counters['MAIN.n_object'].value;
  }

  /** The folders that hold its sites' cgroups. It has inherited our own groups. */
  async cgroups() {
    return (await survey()).usable.map(({ folder }) => join(folder, branchName(this.data)));
  }

  /** The errors that the processes have logged. */
  loggedErrors() {
    return this.processes.flatMap(({ output }) =>
      output.stderr.split('\n').filter((line) => line.includes('"level":"error"')),
    );
  }

  async remove() {
    for (const { child } of this.processes) child.kill('SIGTERM');
    await Promise.all(this.processes.map(({ done }) => done));
    // An agent on its own, or one that a test killed, leaves its daemons serving.
    const leftOver = existsSync(join(this.data, 'agent/processes'))
      ? recordedFamily(this.data)
      : [];
    for (const process of leftOver) sendSignal(process, 'SIGKILL');
    await waitUntil(() => leftOver.length === 0 || recordedFamily(this.data).length === 0, 10_000);
    for (const folder of await this.cgroups()) await removeGroup(folder);
    removeFolder(this.folder);
  }
}
