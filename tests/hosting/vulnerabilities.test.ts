import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { MEBIBYTE } from '../../src/core/rules/units.ts';
import { runSql } from '../parity/scenes.ts';
import { mailsTo } from '../support/accounts.ts';
import { advisory } from '../support/feeds.ts';
import { folderWith } from '../support/folders.ts';
import { itWhenLong } from '../support/long.ts';
import { Platform } from '../support/platform.ts';
import { giveAddons } from '../support/security.ts';
import { runningForFile } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';
import { pluginFile, useVulnerabilities, zipOf } from '../support/vulnerabilities.ts';

const platform = new Platform({ PANEL_ALERT_SECONDS: '1' });
const { publish, wordpressOrg } = useVulnerabilities(platform);
runningForFile(platform);

const SLOWLY = { timeout: 90_000, interval: 200 };
const PLUGINS = 'wp-content/plugins';
const FORM = `${PLUGINS}/contact-form/contact-form.php`;
const LOGIN = { headers: { authorization: `Basic ${btoa('client:a password')}` } };

let site;
const call = (op, input) => platform.admin.client.call(op, { siteId: site.id, ...input });
const rows = async (op) => (await call(op, { perPage: 100 })).rows;
const panel = (words) => platform.panel(`security vulnerabilities ${words} --site ${site.id}`);
const update = (slug) => panel(`update --component ${slug} --skip-backup`);
const front = () => textAt(site.internalUrl, LOGIN);
const subjects = async () =>
  (await mailsTo(platform, platform.admin.email)).map(({ subject }) => subject);
const inWordpress = (code) =>
  platform.shell(site, 'cat > ~/run.php; php ~/run.php', `<?php require 'wp-load.php'; ${code}`);

const form = (version, code = '') =>
  pluginFile(
    'Contact Form',
    version,
    `add_action('wp_footer', fn() => print('form ${version}.')); ${code}`,
  );

function releaseForm(version, code) {
  wordpressOrg.publish(
    'plugin',
    'contact-form',
    version,
    zipOf(platform.folder, { 'contact-form/contact-form.php': form(version, code) }),
  );
}

beforeAll(async () => {
  site = await platform.createSite({
    wordpress: true,
    files: { [FORM]: form('1.0'), [`${PLUGINS}/contact-form/old.php`]: '<?php' },
  });
  await inWordpress(`update_option('active_plugins', ['contact-form/contact-form.php']);`);
  await platform.json(`cache mode all --site ${site.id}`);
  await platform.json(`sites lock ${site.id} --user client --password-stdin`, {
    input: 'a password',
  });
});

describe('the inventory', () => {
  it('is taken unasked, and flags an old plugin', async () => {
    await giveAddons(platform.admin.client, site, 'vulnerabilities');
    await expect
      .poll(() => call(api.vulnerabilities.status), SLOWLY)
      .toMatchObject({ state: 'vulnerable', open: 1, gaps: [] });
    const { stdout, stderr } = await panel('list');
    expect(stdout).toMatch(/Made-up flaw in contact-form.*Contact Form 1\.0.*7\.5 high.*1\.1/);
    expect(stderr).toMatch(/The feed is \d+ min old[^]*Copyright Example Research/);
    expect(await subjects()).toContain(`${site.title} has a new vulnerability`);
  });

  it('reads headers as text, and runs nothing', async () => {
    await platform.shell(
      site,
      `cd wp-content; mkdir -p mu-plugins plugins/shut plugins/odd; chmod 0 plugins/shut
       cat > plugins/single.php; mkfifo plugins/odd/block.php; ln -s loop plugins/loop
       printf '<?php\\r# Plugin Name: \\033[2J<b>Odd\\377\\r# Version: 2 */ 3\\r' > plugins/odd/main.php
       echo '<?php // No header' > mu-plugins/loader.php`,
      pluginFile('Single', '0.1', 'touch(__DIR__ . "/ran");'),
    );
    expect((await call(api.vulnerabilities.check)).gaps).toEqual([
      `${PLUGINS}/odd/block.php cannot be read.`,
      `${PLUGINS}/shut cannot be read.`,
    ]);
    expect(
      (await rows(api.vulnerabilities.components)).map(({ type, slug, name, version }) => [
        type,
        slug,
        name,
        version,
      ]),
    ).toEqual(
      expect.arrayContaining([
        ['core', 'wordpress', 'WordPress', expect.stringMatching(/^\d+\.\d/)],
        ['plugin', 'single', 'Single', '0.1'],
        ['plugin', 'odd', '<b>Odd\uFFFD', '2'],
        ['mu-plugin', 'loader', 'loader.php', ''],
        [
          'theme',
          expect.stringMatching(/^twenty/),
          expect.stringMatching(/^Twenty/),
          expect.stringMatching(/^\d/),
        ],
      ]),
    );
    await platform.shell(site, `cd ${PLUGINS}; test ! -e ran; rmdir shut; rm -r odd loop`);
  });

  it('ends at 2,000 components, and says so', async () => {
    const many = 'wp-content/mu-plugins/many';
    await platform.shell(
      site,
      `mkdir -p wp-content/mu-plugins; seq -f ${many}%g.php 2000 | xargs touch`,
    );
    const { gaps } = await call(api.vulnerabilities.check);
    const { meta } = await call(api.vulnerabilities.components);
    await platform.shell(site, `rm ${many}*`);
    await call(api.vulnerabilities.check);
    expect([gaps, meta.total]).toEqual([['Only the first 2000 components were read.'], 2000]);
  });

  it("finds Bedrock's layout and a moved content folder, and knows what it must not update", async () => {
    const core = '<?php $wp_version = "6.0";';
    const other = await platform.createSite({
      files: {
        'wp/wp-includes/version.php': core,
        'app/plugins/contact-form/contact-form.php': form('1.0'),
        'blog/wp-includes/version.php': core,
        'blog/wp-config.php': `<?php define('DB_NAME', 'a'); define('WP_CONTENT_DIR', __DIR__ . '/stuff');`,
        'blog/stuff/plugins/contact-form/contact-form.php': form('1.0'),
      },
    });
    await giveAddons(platform.admin.client, other, 'vulnerabilities');
    async function obstacles() {
      await call(api.vulnerabilities.check, { siteId: other.id });
      const found = (await call(api.vulnerabilities.list, { siteId: other.id })).rows;
      return Object.fromEntries(found.map(({ path, obstacle }) => [path, obstacle]));
    }
    const [inApp, inBlog] = ['app/plugins/contact-form', 'blog/stuff/plugins/contact-form'];
    expect(await obstacles()).toEqual({ [inApp]: null, [inBlog]: null });

    await platform.writeFile(
      other,
      '../composer.json',
      '{"require": {"wpackagist-plugin/contact-form": "1.0"}}',
    );
    await platform.shell(other, 'mv blog/stuff ~; ln -s ~/stuff blog/stuff');
    expect(await obstacles()).toEqual({
      [inApp]: expect.stringContaining('Composer'),
      [inBlog]: expect.stringContaining('is a link'),
    });

    await call(api.git.connect, { siteId: other.id, repodef: 'git@git.example.com:shop/site.git' });
    expect((await obstacles())[inApp]).toContain('comes from git');
  });
});

describe('an update', () => {
  it('is backed up, replaces the files and reaches visitors of a locked, cached site', async () => {
    releaseForm('1.1');
    await front();
    expect(await visit(site.internalUrl, LOGIN)).toMatchObject({
      cache: 'HIT',
      text: expect.stringContaining('form 1.0.'),
    });
    const { code, stdout, stderr } = await panel('update');
    expect([code, stdout + stderr]).toEqual([
      0,
      expect.stringContaining('Contact Form was updated from 1.0 to 1.1.'),
    ]);
    expect(await front()).toContain('form 1.1.');
    expect(await platform.shell(site, `ls ${PLUGINS}/contact-form; ls -A ../..`)).not.toMatch(
      /old\.php|\.replace/,
    );
    const [backup] = await rows(api.backups.list);
    expect(backup).toMatchObject({ kind: 'before_update', status: 'completed' });
    expect(await rows(api.vulnerabilities.updates)).toMatchObject([
      { outcome: 'updated', backupId: backup.id },
    ]);
    expect(await rows(api.vulnerabilities.history)).toMatchObject([{ resolution: 'updated' }]);
    expect(await call(api.vulnerabilities.status)).toMatchObject({ state: 'none_known' });
    expect(await subjects()).toContain(`Contact Form on ${site.title} has been updated`);
  });

  it('that breaks the site is rolled back, keeps what was written meanwhile, and is not tried again', async () => {
    releaseForm('1.2', `update_option('an_order', 'paid'); no_such_function();`);
    await panel('auto-update on');
    await publish(advisory('contact-form', '1.2'));
    await expect
      .poll(async () => (await rows(api.jobs.list))[0], SLOWLY)
      .toMatchObject({ kind: 'update-components', status: 'failed' });
    expect((await rows(api.vulnerabilities.updates))[0]).toMatchObject({
      outcome: 'rolled_back',
      isAutomatic: true,
      reason:
        'The front page answered 500, and 200 before. With the old files back, the site answers as before.',
    });
    expect(await front()).toContain('form 1.1.');
    expect(await inWordpress(`echo get_option('an_order');`)).toBe('paid');
    expect(await subjects()).toContain(
      `Contact Form on ${site.title} was rolled back after an update`,
    );

    // A new finding starts another round, which comes to Single after Contact Form.
    const { downloads } = wordpressOrg;
    await publish(advisory('single', '0.2'));
    await expect
      .poll(async () => (await rows(api.vulnerabilities.updates))[0], SLOWLY)
      .toMatchObject({
        name: 'Single',
        reason: expect.stringContaining('wordpress.org has no release of it'),
      });
    expect(wordpressOrg.downloads).toBe(downloads);
    await panel('auto-update off');
  });

  it('is rolled back if a page breaks off after its 200', async () => {
    releaseForm(
      '1.2',
      `add_action('wp_footer', function () { wp_ob_end_flush_all(); flush(); exit; }, 1);`,
    );
    expect(await update('contact-form')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('The front page broke off halfway.'),
    });
  });

  itWhenLong('takes a release of up to 256 MB, and 1,024 MB unpacked', async () => {
    const header = pluginFile('Single', '0.1.9');
    const files = folderWith(platform.folder, { 'single/single.php': header, 'single/a.txt': '' });
    const holding = (bytes) => {
      truncateSync(join(files, 'single/a.txt'), bytes - header.length);
      return execFileSync('tar', ['-c', '--sparse', 'single'], { cwd: files });
    };
    const padded = (bytes) => Buffer.concat([holding(1000)], bytes);
    // Its version is looked at only once it is unpacked.
    for (const [archive, reason] of [
      [padded(256 * MEBIBYTE), 'holds version 0.1.9'],
      [padded(256 * MEBIBYTE + 1), 'is larger than 256 MB'],
      [holding(1024 * MEBIBYTE), 'holds version 0.1.9'],
      [holding(1024 * MEBIBYTE + 1), 'holds more than 1,024 MB'],
    ]) {
      wordpressOrg.publish('plugin', 'single', '0.2', archive);
      expect((await update('single')).stderr).toContain(`Its archive ${reason}.`);
    }
  });

  it('leaves the files alone if the release is no good', async () => {
    const good = { 'single/single.php': pluginFile('Single', '0.2') };
    const linked = folderWith(platform.folder, good);
    symlinkSync('../../wp-config.php', join(linked, 'single/readme.txt'));
    execFileSync('zip', ['-qry', 'a.zip', 'single'], { cwd: linked });
    const zip = (files) => zipOf(platform.folder, files);
    for (const [version, archive, more, reason] of [
      ['0.1.5', zip(good), {}, 'The newest release on wordpress.org, 0.1.5, does not fix it.'],
      ['0.2', zip(good), { php: '99.0' }, 'Version 0.2 needs PHP 99.0'],
      ['0.2', zip(good).subarray(0, 150), {}, 'Its archive is damaged'],
      ['0.2', readFileSync(join(linked, 'a.zip')), {}, 'holds links'],
      [
        '0.2',
        zip({ 'single/renamed.php': good['single/single.php'] }),
        {},
        'has no header in single.php',
      ],
      ['0.3', zip(good), {}, 'Its archive holds version 0.2.'],
      [
        '0.2',
        zip({ 'single/single.php': pluginFile('Single', '0.2', '', 'Requires at least: 99') }),
        {},
        'needs WordPress 99',
      ],
    ]) {
      wordpressOrg.publish('plugin', 'single', version, archive, more);
      expect(await update('single')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(reason),
      });
    }
    wordpressOrg.publish('plugin', 'single', '0.2', zip(good));
    await platform.writeFile(
      site,
      `${PLUGINS}/single.php`,
      pluginFile('Single', '0.1', '', 'Update URI: https://maker.example.com'),
    );
    expect((await update('single')).stderr).toContain('does not come from wordpress.org');
    expect((await update('nothing')).stderr).toContain(
      '--component: The site has no component "nothing".',
    );
    await platform.writeFile(site, `${PLUGINS}/single.php`, pluginFile('Single', '0.1'));
  });

  it('takes WordPress, a theme and a single file along, though another release breaks', async () => {
    const { version } = (await rows(api.vulnerabilities.components)).find(
      ({ type }) => type === 'core',
    );
    const next = version.replace(/^(\d+\.\d+).*/, '$1.999');
    await platform.shell(
      site,
      `mkdir -p ~/wordpress/wp-content wp-content/themes/plain; cp -r wp-admin wp-includes *.php ~/wordpress; touch wp-includes/left-over.php
       printf '/*\\nTheme Name: Plain\\nVersion: 1\\n*/' > wp-content/themes/plain/style.css
       cd; echo '<?php die();' > wordpress/wp-config.php; sed -i "s/^.wp_version = .*/\\$wp_version = '${next}';/; s/^.wp_db_version = .*/\\$wp_db_version = 99999;/" wordpress/wp-includes/version.php`,
    );
    const home = join(platform.hostFolder(site), 'home');
    wordpressOrg.publish(
      'core',
      'wordpress',
      next,
      execFileSync('zip', ['-qr0', '-', 'wordpress'], { cwd: home, maxBuffer: 2 ** 28 }),
    );
    wordpressOrg.publish(
      'core',
      'wordpress',
      '99.0',
      Buffer.from('A major step, which is not needed'),
    );
    wordpressOrg.publish(
      'theme',
      'plain',
      '2',
      zipOf(platform.folder, { 'plain/style.css': '/*\nTheme Name: Plain\nVersion: 2\n*/' }),
    );
    await platform.shell(site, 'rm -r ~/wordpress');
    await publish(
      advisory('wordpress', next, { type: 'core' }),
      advisory('plain', '2', { type: 'theme' }),
    );

    // The upgrade writes the new version of the database, and then fails.
    await platform.writeFile(
      site,
      'wp-content/mu-plugins/upgrade.php',
      `<?php add_action('wp_upgrade', fn() => no_such_function());`,
    );

    const { stderr } = await panel('update --skip-backup');
    expect(await inWordpress(`echo get_option('db_version');`)).toBe('99999');
    for (const part of [
      `WordPress was updated from ${version} to ${next}. Its database upgrade did not finish`,
      'Plain was updated',
      'Single was updated',
      'Contact Form 1.2 broke the site',
    ])
      expect(stderr).toContain(part);
    expect(await front()).toMatch(new RegExp(`WordPress ${next}[^]*form 1\\.1\\.`));
    await platform.shell(site, 'test ! -e wp-includes/left-over.php');
    expect(await rows(api.vulnerabilities.list)).toMatchObject([
      { name: 'Contact Form', lastAttempt: expect.stringContaining('rolled back') },
    ]);
  });

  it('that someone has taken back is not made again unasked', async () => {
    await platform.writeFile(site, `${PLUGINS}/single.php`, pluginFile('Single', '0.1'));
    await call(api.vulnerabilities.check);
    await panel('auto-update on');
    await expect
      .poll(async () => (await rows(api.vulnerabilities.updates))[0], SLOWLY)
      .toMatchObject({ name: 'Single', reason: expect.stringContaining('has been put back') });
    await panel('auto-update off');
  });

  it('is undone if the machine crashes while it is on trial', async () => {
    const mark = join(platform.hostFolder(site), 'site/public/on-trial');
    releaseForm(
      '1.2',
      `if (!file_exists(ABSPATH . 'on-trial')) { touch(ABSPATH . 'on-trial'); sleep(20); } no_such_function();`,
    );
    const job = await call(api.vulnerabilities.update, {
      component: 'contact-form',
      skipBackup: true,
    });
    await expect.poll(() => existsSync(mark), SLOWLY).toBe(true);
    await platform.server.end('SIGKILL');
    runSql(platform, 'update jobs set cancel_requested = 1 where id = ?', job.id);
    await platform.serve();
    await expect
      .poll(() => call(api.jobs.show, { jobId: job.id }), SLOWLY)
      .toMatchObject({ status: 'canceled' });
    expect(await front()).toContain('form 1.1.');
    expect((await rows(api.vulnerabilities.updates))[0]).toMatchObject({
      outcome: 'skipped',
      jobId: job.id,
    });
  });
});
