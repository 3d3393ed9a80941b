import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { runSql } from '../parity/scenes.ts';
import {
  backUp,
  fingerprint,
  inWordpress,
  refusal,
  sqlIn,
  versionedSite,
} from '../support/backups.ts';
import { button, expectAccessible, heading, useBrowser } from '../support/browser.ts';
import { folderWith } from '../support/folders.ts';
import { createUser } from '../support/people.ts';
import { KEYS, tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const newPage = useBrowser();
const call = (op, input) => platform.admin.client.call(op, input);
const wp = (site, code) => inWordpress(platform, site, code);
const copy = (from, to, more = '') => platform.json(`sites copy ${from.id} ${to.id} --yes${more}`);
const refused = (from, to, more = '') =>
  refusal(platform, `sites copy ${from.id} ${to.id} --yes${more}`);
const inBolt = (site, title, state = 'staging') =>
  call(api.sites.create, { boltId: site.boltId, title, state });

const PICTURE =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const CONTENT = `
  $file = wp_upload_bits('café.png', null, base64_decode('${PICTURE}'));
  wp_insert_post(['post_name' => 'cake', 'post_title' => 'Café 🙂', 'post_status' => 'publish',
    'post_content' => '<img src="' . $file['url'] . '"> <a href="' . home_url('/menu/') . '">Menu</a>']);
  update_option('widget_text', [2 => ['title' => 'Café 🙂', 'text' => home_url('/a'), 'file' => $file['file']], '_multiwidget' => 1]);
  update_option('layout', json_encode(['link' => home_url('/b')]));`;

// As a site that was set up with another prefix has its tables, roles and options.
const NEW_PREFIX = `
  sed -i "s/'wp_'/'shop7_'/" wp-config.php
  mariadb -Ne 'SHOW TABLES' | sed -E 's/^wp_(.*)/RENAME TABLE & TO shop7_\\1;/' | mariadb
  mariadb -e "UPDATE shop7_usermeta SET meta_key = REPLACE(meta_key, 'wp_', 'shop7_'); UPDATE shop7_options SET option_name = 'shop7_user_roles' WHERE option_name = 'wp_user_roles';
    CREATE VIEW titles AS SELECT post_title FROM shop7_posts WHERE post_name = 'cake'"`;

async function expectCopyOf(live, site) {
  const page = await textAt(`${site.internalUrl}/cake/`);
  expect(page).toContain('Café 🙂');
  expect(page).toContain(`href="${site.internalUrl}/menu/"`);
  expect(
    page +
      (await platform.shell(
        site,
        'mariadb-dump --skip-comments "$(mariadb -Ne "SELECT DATABASE()")"',
      )),
  ).not.toContain(live.hostname);
  expect((await visit(/<img[^>]* src="([^"]*png)"/.exec(page)[1])).bytes.toString('base64')).toBe(
    PICTURE,
  );
  const facts = await wp(
    site,
    `$widget = get_option('widget_text')[2];
    echo json_encode([$widget['title'], $widget['text'], is_file($widget['file']), json_decode(get_option('layout'))->link, current_user_can('manage_options'), $wpdb->get_var('SELECT * FROM titles')]);`,
  );
  expect(JSON.parse(facts)).toEqual([
    'Café 🙂',
    `${site.internalUrl}/a`,
    true,
    `${site.internalUrl}/b`,
    true,
    'Café 🙂',
  ]);
}

describe('a WordPress', () => {
  let owner, live, staging;

  beforeAll(async () => {
    owner = await createUser(platform);
    live = await platform.createSite({ person: owner, wordpress: true, name: 'bakery' });
    staging = await inBolt(live, 'Staging copy');
    await wp(live, CONTENT);
    await platform.shell(
      live,
      `${NEW_PREFIX}; sed -i "s/^.table_prefix/define('DISABLE_WP_CRON', true); &/" wp-config.php`,
    );
  });

  it('is copied to staging by the CLI, with its settings, and is only read', async () => {
    await call(api.cronjobs.create, {
      siteId: live.id,
      schedule: '0 3 1 1 *',
      command: `php ${live.webRoot}/wp-cron.php`,
    });
    await call(api.sites.update, { siteId: live.id, phpUploadLimit: 33, cacheMode: 'all' });
    const before = await fingerprint(platform, live);
    expect(await copy(live, staging, ' --files --database --php --cache --cron')).toMatchObject({
      status: 'COMPLETED',
      undo: 'possible',
    });
    await expectCopyOf(live, staging);
    expect(await platform.show(staging)).toMatchObject({
      cms: 'wordpress',
      phpUploadLimit: 33,
      cacheMode: 'all',
    });
    expect((await call(api.cronjobs.list, { siteId: staging.id })).rows).toMatchObject([
      { active: false, command: `php ${staging.webRoot}/wp-cron.php` },
    ]);
    await wp(
      staging,
      "wp_insert_post(['post_name' => 'bun', 'post_title' => 'Bun', 'post_status' => 'publish', 'post_content' => home_url('/c')]); touch('staged');",
    );
    expect(await fingerprint(platform, live)).toBe(before);
  });

  it('is copied by the TUI', async () => {
    const third = await inBolt(live, 'Third copy');
    const tui = await tuiAs(platform, owner);
    await tui.jump('sites');
    await tui.find(live.title);
    await tui.press('O');
    await tui.sees(`${live.title} to Staging copy`);
    await tui.press('n');
    await tui.sees('› Target site');
    await tui.press('Third');
    await tui.sees(third.hostname);
    await tui.press(KEYS.enter);
    await tui.sees('› Files');
    await tui.press(KEYS.enter);
    await tui.sees('A new database');
    await tui.press(KEYS.enter, KEYS.enter, KEYS.enter);
    await tui.sees('This overwrites Third copy.');
    await tui.press('y');
    await tui.sees('is copied to Third copy.');
    await expectCopyOf(live, third);
  });

  it('is copied by the web, whose notification stays through a reload', async () => {
    await platform.shell(staging, 'rm -r wp-content/uploads');
    const page = await newPage.as(owner, platform.url + webPaths.siteCopy(live.boltId, live.id));
    await page.getByRole('link', { name: 'Copy this site' }).click();
    await button(page, 'Next').click();
    await page.getByText('Choose the site to copy to').waitFor();
    await page.getByLabel('Target site').selectOption(`${staging.id}`);
    for (const title of ['Choose what to copy', 'Choose the databases', 'Check and start']) {
      await button(page, 'Next').click();
      await heading(page, title);
    }
    await page.getByText('Newer in Staging copy, and lost: 1 post.').waitFor();
    await expectAccessible(page);
    await button(page, 'Start copy').click();
    await page.getByRole('link', { name: /Leave it running|Close/ }).click();
    const notices = page.getByRole('complementary', { name: 'Site copies' });
    await notices.getByText('is copied to Staging copy.').waitFor();
    await page.reload();
    await notices.getByRole('link').click();
    await page.waitForURL(platform.url + webPaths.site(live.boltId, staging.id));
    await button(notices, 'Dismiss').click();
    await notices.waitFor({ state: 'detached' });
    expect(page.errors).toEqual([]);
    await expectCopyOf(live, staging);
  });

  it('goes back to live after saying what is newer there, and that can be undone', async () => {
    // Both sides give their new post the same id.
    await wp(
      staging,
      "wp_insert_post(['post_name' => 'bun', 'post_title' => 'Bun', 'post_status' => 'publish', 'post_date' => '2020-01-01', 'post_content' => home_url('/c')]); touch('staged');",
    );
    await wp(
      live,
      `wp_insert_post(['post_title' => 'News', 'post_status' => 'publish']); wp_insert_comment(['comment_post_ID' => 1, 'comment_content' => 'Hi']);
      foreach ([1, 2] as $order) wp_insert_post(['post_title' => 'Order', 'post_type' => 'shop_order', 'post_status' => 'publish']);`,
    );
    const asked = await refusal(platform, `sites copy ${staging.id} ${live.id}`);
    expect(asked).toContain(
      `Newer in the live site ${live.title}, and lost: 1 post, 1 comment and 2 shop orders.`,
    );
    expect((await visit(`${live.internalUrl}/bun/`)).status).toBe(404);
    const before = await fingerprint(platform, live);

    const made = await copy(staging, live);
    expect(await textAt(`${live.internalUrl}/bun/`)).toContain(`${live.internalUrl}/c`);
    await expectCopyOf(staging, live);
    await platform.shell(live, 'touch ~/since');
    expect(await platform.json(`sites copies undo ${made.id} --yes`)).toMatchObject({
      undo: 'done',
    });
    await platform.shell(live, 'rm ~/since');
    expect(await fingerprint(platform, live)).toBe(before);
    expect((await visit(`${live.internalUrl}/bun/`)).status).toBe(404);
    expect(await refusal(platform, `sites copies undo ${made.id} --yes`)).toContain(
      'It has been undone.',
    );
  });

  it('gets a new database alone, which its wp-config.php then uses', async () => {
    await wp(live, "update_option('blogname', 'Renamed');");
    await copy(live, staging, ' --database --new-database second --skip-backup');
    expect(
      await wp(staging, "echo get_option('blogname'), ' ', DB_NAME, ' ', is_file('staged');"),
    ).toMatch(/^Renamed second_db\d+ 1$/);
  });

  it("is refused where the copy would use the source's database, or is a multisite", async () => {
    const empty = await platform.createSite();
    expect(await refused(live, empty, ' --files')).toContain(
      "would go on using its source's database",
    );
    await platform.writeFile(
      empty,
      'wp-config.php',
      "<?php define('DB_NAME', 'x'); define('MULTISITE', true);",
    );
    expect(await refused(live, empty)).toContain('multisite is not supported');
    expect(await refused(empty, staging)).toContain('multisite is not supported');
  });
});

it('refuses what the rules forbid, with the reason', async () => {
  const source = await versionedSite(platform, 'one');
  const target = await inBolt(source, 'Rules target');
  const problems = async (input, from = source, to = target) =>
    (await call(api.copies.validate, { siteId: from.id, targetId: to.id, ...input })).problems
      .map(({ message }) => message)
      .join();
  expect(await refused(source, source)).toContain('cannot be copied onto itself');
  expect(await problems({})).toBe('Choose at least one thing to copy.');
  expect(await problems({ database: true, newDatabase: 'fresh' }, target, source)).toContain(
    'A new database needs a source database.',
  );
  expect(await problems({ database: true, newDatabase: 'Shop-Staging' })).toContain(
    'already has a database of that name',
  );
  await call(api.databases.connect, { databaseIds: source.database.id, environmentIds: target.id });
  expect(await problems({ database: true })).toBe(
    'The source and destination databases must differ.',
  );
  await call(api.databases.create, { boltId: source.boltId, siteId: target.id, name: 'other' });
  expect(await problems({ database: true })).toContain('Choose a destination database');

  await platform.shell(source, 'head -c 3000000 /dev/zero > large');
  runSql(
    platform,
    "update bolts set plan_terms = json_set(plan_terms, '$.storage', 5) where id = ?",
    source.boltId,
  );
  const whenNearlyFull = () => {
    // Each time, since a measurement from before the file was made may still arrive.
    runSql(platform, 'update sites set files_size = 3000 where id = ?', source.id);
    return problems({ files: true });
  };
  await expect
    .poll(whenNearlyFull)
    .toMatch(/lacks storage: it uses \d MB of 5 MB, and this adds 3 MB/);

  const stranger = await createUser(platform);
  const own = await platform.createSite({ person: stranger });
  for (const [siteId, targetId] of [
    [own.id, target.id],
    [source.id, own.id],
  ])
    await expect(
      stranger.client.call(api.copies.start, { siteId, targetId, files: true }),
    ).rejects.toMatchObject({ status: 404 });
});

it("gives the target's database to a wp-config.php behind a link, and leaves no file out", async () => {
  const [source, target] = [await versionedSite(platform, 'one'), await platform.createSite()];
  await platform.writeFile(source, 'deploy/repository/a', 'kept');
  await platform.shell(
    source,
    'cat > ../config.php; ln -s ~/site/config.php wp-config.php; truncate -s 50M hollow',
    `<?php define('DB_NAME', '${source.database.dbName}');`,
  );
  await copy(source, target, ' --skip-backup');
  const [{ dbName }] = (await call(api.databases.list, { siteId: target.id })).rows;
  expect(
    await platform.shell(
      target,
      `php -r 'require "wp-config.php"; echo DB_NAME, " ";'; cat deploy/repository/a; stat -c ' %b' hollow`,
    ),
  ).toBe(`${dbName} kept 0\n`);
});

it("gives a .env the target's database and address, also when only files are copied", async () => {
  const [source, target] = [await versionedSite(platform, 'one'), await platform.createSite()];
  const dotenv = ({ internalUrl }, name, password) =>
    `APP_URL=${internalUrl}\nDB_DATABASE=${name}\nDB_USERNAME=${name}\nDB_PASSWORD=${password}\n`;
  const original = dotenv(source, source.database.dbName, 'old');
  await platform.shell(source, 'cat > ../.env; chmod 400 ../.env', original);
  const logIn = `. ../.env; stat -c %a ../.env; echo $APP_URL
    MYSQL_PWD=$DB_PASSWORD mariadb --no-defaults -u $DB_USERNAME $DB_DATABASE -Ne 'SELECT DATABASE()'`;
  for (const parts of ['', ' --files']) {
    await copy(source, target, ` --skip-backup${parts}`);
    const [{ dbName }] = (await call(api.databases.list, { siteId: target.id })).rows;
    expect(await platform.shell(target, logIn)).toBe(`400\n${target.internalUrl}\n${dbName}\n`);
  }
  expect(await platform.shell(source, 'cat ../.env')).toBe(original);
});

it('leaves the target as it was when a copy fails, settings and all', async () => {
  const [source, target] = [
    await versionedSite(platform, 'new'),
    await versionedSite(platform, 'old'),
  ];
  await call(api.sites.update, { siteId: source.id, phpUploadLimit: 33 });
  await call(api.cronjobs.create, { siteId: source.id, schedule: '0 3 1 1 *', command: 'true' });
  // MariaDB keeps a trigger whose column has gone, and will not load it again.
  await sqlIn(
    platform,
    source,
    'CREATE TABLE z (a INT, b INT); CREATE TRIGGER g BEFORE INSERT ON z FOR EACH ROW SET NEW.b = 1; ALTER TABLE z DROP b',
  );
  const before = await fingerprint(platform, target);
  for (const more of ['', ' --new-database fresh'])
    expect(
      await refused(source, target, ` --files --database --php --cron --skip-backup${more}`),
    ).toMatch(/Unknown column 'b'.*The site is as it was/);
  expect(await fingerprint(platform, target)).toBe(before);
  expect(await textAt(`${target.internalUrl}/version.txt`)).toBe('old');
  expect((await platform.show(target)).phpUploadLimit).toBe(target.phpUploadLimit);
  expect((await call(api.cronjobs.list, { siteId: target.id })).rows).toEqual([]);
  expect((await call(api.databases.list, { boltId: target.boltId })).rows).toHaveLength(1);
  expect(await call(api.copies.latest, { siteId: source.id })).toMatchObject({
    status: 'FAILED',
    undo: 'impossible',
  });
  expect(await platform.shell(target, 'ls -A ~/..')).not.toContain('.replace');
});

it('copies and restores a site whose files lie behind the links of atomic deploys', async () => {
  const [source, target] = [await platform.createSite(), await platform.createSite()];
  const folder = folderWith(platform.folder, {
    'index.php': '<?php echo file_get_contents("uploads/a");',
  });
  await platform.json(`deploy ${folder} --site ${source.id} --atomic --shared uploads`);
  await platform.shell(source, 'printf kept > uploads/a');
  await copy(source, target, ' --skip-backup');
  expect([
    await textAt(target.internalUrl),
    await platform.shell(target, 'find ~/site/ -type l'),
  ]).toEqual(['kept', '']);
  const backup = await backUp(platform, source);
  for (const more of ['', ' --path uploads/a', ' --path uploads']) {
    await platform.shell(source, 'rm uploads/a');
    await platform.json(`backups restore ${backup.id} --yes --skip-backup${more}`);
    expect([
      await textAt(source.internalUrl),
      await platform.shell(source, 'readlink uploads'),
    ]).toEqual(['kept', expect.stringContaining('/deploy/shared/')]);
  }
});
