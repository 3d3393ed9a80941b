import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findProgram } from '../../src/agent/programs.ts';

/** As root, Chromium would raise its own priority and starve the platform that it talks to. */
function executable() {
  const path = findProgram('chromium-headless-shell', process.env.PATH);
  if (!path) throw new Error('Chromium is not installed. Run `panel setup --tests`.');
  return process.getuid() === 0 ? join(import.meta.dirname, 'chromium-as-root.sh') : path;
}

/** Debian's Chromium, which can resolve no name but this machine's. */
export function launchChromium() {
  const rules =
    '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return chromium.launch({
    executablePath: executable(),
    args: [rules, '--disable-quic'],
  });
}
