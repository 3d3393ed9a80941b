import Database from 'better-sqlite3';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform();

it("runs WordPress's cron only once the hold is lifted", async () => {
  const site = await platform.createSite({ wordpress: true });
  const hold = async (flag) => {
    const db = new Database(
      join(
        platform.data,
        'server',
        readdirSync(join(platform.data, 'server')).find((name) => /\.(db|sqlite3?)$/.test(name)),
      ),
    );
    db.prepare('update sites set on_hold = ?').run(flag);
    db.close();
    await platform.json(`sites update ${site.id} --state live`);
  };
  await hold(1);
  await platform.writeFile(
    site,
    'wp-content/mu-plugins/tick.php',
    `<?php add_action('tick', fn() => touch(ABSPATH . 'ticked'));`,
  );
  await platform.shell(
    site,
    `php -r 'require "wp-load.php"; wp_schedule_single_event(time() - 9, "tick"); delete_transient("doing_cron");'`,
  );
  expect(await textAt(`${site.internalUrl}/wp-cron.php`)).toContain('on hold');
  expect(await textAt(site.internalUrl)).toContain('<title>');
  expect(await platform.shell(site, 'php wp-cron.php; ls')).not.toContain('ticked');
  await hold(0);
  expect(await platform.shell(site, 'php wp-cron.php; ls')).toContain('ticked');
});
