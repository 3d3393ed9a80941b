import { execFileSync } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { refreshFeed } from '../../src/core/actions/vulnerabilities.ts';
import { vulnerabilitiesApi } from '../../src/core/api/vulnerabilities.ts';
import { advisory, feedOf } from './feeds.ts';
import { folderWith } from './folders.ts';
import { giveAddons } from './security.ts';
import { useWordpressOrg } from './wordpress-org.ts';

export function pluginFile(name, version, code = '', headers = '') {
  return `<?php\n/*\n * Plugin Name: ${name}\n * Version: ${version}\n${headers}\n */\n${code}\n`;
}

export function zipOf(parent, files) {
  return execFileSync('zip', ['-qr', '-', '.'], { cwd: folderWith(parent, files) });
}

/** Gives a platform that has yet to start a feed file and a wordpress.org. */
export function useVulnerabilities(platform) {
  const file = join(platform.folder, 'feed.json');
  const records = new Map();
  platform.env.PANEL_VULNERABILITY_FEED = file;
  const write = (...more) => {
    for (const record of more) records.set(record.id, record);
    writeFileSync(`${file}.new`, feedOf([...records.values()]), { mode: 0o644 });
    renameSync(`${file}.new`, file);
  };
  const reset = () => {
    records.clear();
    write(advisory('contact-form', '1.1'));
  };
  reset();
  return {
    reset,
    wordpressOrg: useWordpressOrg(platform.env),
    /** Adds records to the feed, and settles once it is in use. */
    async publish(...more) {
      write(...more);
      const { client } = platform.admin;
      await refreshFeed.follow(client, await client.call(vulnerabilitiesApi.refreshFeed, {}));
    },
  };
}

/** What passes for a WordPress with the first feed's vulnerable plugin, where nothing needs to run but its front page. */
export async function vulnerableSite(platform, person, site) {
  await platform.shell(
    site,
    `mkdir -p wp-includes wp-content/plugins/contact-form; cat > wp-content/plugins/contact-form/contact-form.php
     echo '<?php $wp_version = "6.1";' > wp-includes/version.php; echo '<?php echo "Hello";' > index.php`,
    pluginFile('Contact Form', '1.0'),
  );
  const { state } = await person.client.call(vulnerabilitiesApi.status, { siteId: site.id });
  if (state === 'off') await giveAddons(person.client, site, 'vulnerabilities');
  const check = () => person.client.call(vulnerabilitiesApi.check, { siteId: site.id });
  await expect.poll(async () => (await check()).state).toBe('vulnerable');
  return check();
}
