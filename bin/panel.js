#!/usr/bin/env node
// CommonJS, because starting Node's ES module loader would slow `panel --help` by a quarter.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const main = join(__dirname, '../dist/main.cjs');
if (!existsSync(main)) {
  console.error('Bolt Panel is not built yet. Run `npm install` in its folder.');
  process.exit(1);
}
require(main);
