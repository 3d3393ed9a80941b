// A plain nginx, set up as other panels set it up, for the baselines.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../src/agent/programs.ts';
import { SYSTEM_PATH } from '../../src/system/launch.ts';
import { run } from '../support/commands.ts';
import { startDaemon } from '../support/daemon.ts';
import { unique } from '../support/people.ts';
import { freePort } from '../support/ports.ts';
import { visit } from '../support/visit.ts';

const NGINX = findProgram('nginx', SYSTEM_PATH);
const TEMPORARY = ['client_body', 'fastcgi', 'proxy', 'scgi', 'uwsgi'];

export const INSECURE = { rejectUnauthorized: false };

export function serverBlock({ port }, name, { path, keyPath }, rest) {
  return `server {
    listen 127.0.0.1:${port} ssl;
    server_name ${name};
    ssl_certificate ${path};
    ssl_certificate_key ${keyPath};
    ${rest}
  }`;
}

export class OtherNginx {
  static async within(parent) {
    const folder = join(parent, unique('nginx'));
    mkdirSync(folder);
    return Object.assign(new OtherNginx(), { folder, port: await freePort() });
  }

  get args() {
    return ['-e', 'stderr', '-p', this.folder, '-c', 'nginx.conf'];
  }

  configure(http) {
    const config = `daemon off;
      user ${userInfo().username};
      pid nginx.pid;
      worker_processes auto;
      events { worker_connections 4096; }
      http {
        ${TEMPORARY.map((kind) => `${kind}_temp_path ${kind};`).join('\n')}
        access_log access.log;
        sendfile on;
        server_names_hash_max_size 8192;
        ${http}
      }`;
    writeFileSync(join(this.folder, 'nginx.conf'), config);
  }

  visit(name, path = '/', options = {}) {
    return visit(`https://${name}:${this.port}${path}`, { ...INSECURE, ...options });
  }

  async start() {
    this.stop = await startDaemon(NGINX, this.args, () => this.visit('localhost', '/favicon.ico'));
  }

  async testAndReload() {
    for (const order of [['-t'], ['-s', 'reload']]) {
      const { code, stderr } = await run(NGINX, [...this.args, ...order]);
      assert.equal(code, 0, stderr);
    }
  }
}
