import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findPrograms } from '../../src/agent/programs.ts';

/** Debian has one PHP. This configures it again as "8.3", which code can tell by `getenv('RUNTIME')`. */
export function addSecondPhp({ folder, env }) {
  const { php, phpFpm } = findPrograms('/usr/sbin:/usr/bin:/sbin:/bin').programs;
  const runtime = join(folder, 'php-8.3');
  for (const [name, program] of Object.entries({ 'bin/php': php, 'sbin/php-fpm': phpFpm })) {
    const path = join(runtime, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\nRUNTIME=second exec ${program} "$@"\n`, { mode: 0o755 });
  }
  env.PANEL_PHP_RUNTIMES = JSON.stringify([{ version: '8.3', folder: runtime }]);
}
