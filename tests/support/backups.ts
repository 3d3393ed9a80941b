import { expect } from 'vitest';

/** Runs SQL in a site's one database, and gives the rows. */
export function sqlIn(platform, site, statements) {
  return platform.shell(site, 'mariadb -N --default-character-set=utf8mb4', statements);
}

/** Runs PHP in a site's WordPress, as its admin. */
export function inWordpress(platform, site, code) {
  const script = `<?php $_SERVER['HTTP_HOST'] = '${new URL(site.internalUrl).host}'; require 'wp-load.php'; wp_set_current_user(1); ${code}`;
  return platform.shell(site, 'php', script);
}

/** Every file's content, mode and link target, and every table's checksum. */
export async function fingerprint(platform, site) {
  const files = await platform.shell(
    site,
    `cd ~/..; find site home -printf '%y %m %p %l\\n' | sort | sha256sum; find site home -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum`,
  );
  const tables = await platform.shell(
    site,
    `mariadb -Ne 'SHOW TABLES' | sed 's/.*/CHECKSUM TABLE \`&\`;/' | mariadb -N | sed 's/^[^.]*.//'`,
  );
  return files + tables;
}

/** A site with one database. Its page says which `version` its file and its table are. */
export async function versionedSite(platform, version, input) {
  const site = await platform.createSite(input);
  const database = await platform.json(`db create shop-staging --site ${site.id}`);
  await setVersion(platform, site, version);
  return { ...site, database };
}

export async function setVersion(platform, site, version) {
  await platform.writeFile(site, 'version.txt', version);
  await sqlIn(platform, site, `CREATE OR REPLACE TABLE version AS SELECT '${version}' AS name`);
}

export async function versionsOf(platform, site) {
  return (
    await platform.shell(site, `cat version.txt; echo; mariadb -Ne 'SELECT name FROM version'`)
  )
    .trim()
    .split('\n');
}

export function backUp(platform, site) {
  return platform.json(`backups create --site ${site.id}`);
}

/** Gives what a command that must fail has said. */
export async function refusal(platform, words) {
  const { code, stderr } = await platform.panel(words);
  expect(code, stderr).not.toBe(0);
  return stderr;
}
