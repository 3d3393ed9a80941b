import { randomBytes } from 'node:crypto';

const OPTIONS_TABLE = /CREATE TABLE[^(]{0,200}?[\s`](\w*)options[\s`]*\(/gi;
/** So that a name which two pieces share is still found. */
const OVERLAP = 400;

/** The shortest before `options`, since plug-ins have such tables too. */
export async function tablePrefixIn(sql: AsyncIterable<Buffer>): Promise<string | undefined> {
  let [text, shortest] = ['', undefined as string | undefined];
  for await (const piece of sql) {
    text = text.slice(-OVERLAP) + piece.toString('latin1');
    for (const [, prefix = ''] of text.matchAll(OPTIONS_TABLE))
      if (prefix.length < (shortest?.length ?? Infinity)) shortest = prefix;
  }
  return shortest;
}

/** Some hosts leave wp-config.php out of their exports. The database's login is added later. */
export function newConfig(tablePrefix = 'wp_'): string {
  const secrets = ['AUTH', 'SECURE_AUTH', 'LOGGED_IN', 'NONCE']
    .flatMap((use) => [`${use}_KEY`, `${use}_SALT`])
    .map((name) => `define('${name}', '${randomBytes(32).toString('hex')}');`);
  return `<?php
define('DB_CHARSET', 'utf8mb4');
${secrets.join('\n')}
$table_prefix = '${tablePrefix}';

defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
`;
}
