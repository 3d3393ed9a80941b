import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { isRoot } from '../support/folders.ts';
import { OLD_DUMP, packed, smallWordpress, WINDOWS_ZIP } from '../support/old-sites.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
let blog;

/** Runs PHP within the site's WordPress. */
const wordpress = (site, code) =>
  platform.shell(site, 'php', `<?php require 'wp-load.php'; ${code}`);

beforeAll(async () => {
  blog = await platform.createSite({ wordpress: true });
  await platform.writeFile(blog, 'wp-content/uploads/café 🙂.txt', 'an upload');
  await wordpress(
    blog,
    `$link = home_url('/wp-content/uploads/a.png');
     wp_insert_post(['post_title' => 'Moved 🙂', 'post_content' => "<a href='$link'>a</a>", 'post_status' => 'publish']);
     update_option('widget', ['title' => 'Café 🙂', 'url' => $link, 'path' => ABSPATH . 'wp-content/x']);`,
  );
});

it("makes a domain primary, and WordPress's address with it", async () => {
  await platform.json(`domains add blog.example.com --site ${blog.id} --ssl self-signed`);
  await platform.json(`cache mode all --site ${blog.id}`);
  const url = platform.address('blog.example.com', 'https');
  const front = () => visit(`${url}/moved-%f0%9f%99%82/`, { rejectUnauthorized: false });
  expect((await front()).text).toContain(blog.hostname);
  expect((await front()).cache).toBe('HIT');

  await platform.json(`redirects set --to http://${blog.hostname} --site ${blog.id}`);
  const looping = await platform.panel('sites make-primary blog.example.com --yes');
  expect(looping.stderr).toContain('Change or delete that redirect first');
  await platform.json(`redirects clear --site ${blog.id}`);

  // A wp-config.php that cannot be written fails the job after the database has been rewritten.
  await platform.shell(
    blog,
    `sed -i "2i define('CDN', '${blog.internalUrl}');" wp-config.php; chmod a-w .`,
  );
  const failed = await platform.panel('sites make-primary blog.example.com --yes');
  expect(failed.stderr).toContain('cannot be written. The database is as it was.');
  expect(await wordpress(blog, 'echo home_url();')).toBe(blog.internalUrl);
  await platform.shell(blog, 'chmod u+w .');

  expect(await platform.json('sites make-primary blog.example.com --yes')).toMatchObject({
    primaryDomain: 'blog.example.com',
    primaryUrl: url,
  });
  expect(await wordpress(blog, `echo CDN, ' ', get_option('widget')['url'];`)).toBe(
    `${url} ${url}/wp-content/uploads/a.png`,
  );
  const page = (await front()).text;
  expect(page).toContain('Moved');
  expect(page).not.toContain(blog.hostname);
  const domains = await platform.json(`domains list --site ${blog.id}`);
  expect(domains.filter(({ isPrimary }) => isPrimary)).toMatchObject([
    { name: 'blog.example.com' },
  ]);
  const deletion = await platform.panel(
    'domains delete blog.example.com --confirm blog.example.com',
  );
  expect(deletion.stderr).toContain('Make another domain primary first');
});

it('exports a WordPress, and imports it into another site under that address', async () => {
  const archive = join(platform.folder, 'blog.tar.gz');
  expect((await platform.panel(`sites export ${blog.id} --output ${archive}`)).code).toBe(0);
  const site = await platform.createSite();
  const report = await platform.json(`sites import ${archive} --site ${site.id}`);
  expect(report).toMatchObject({ wordpress: true, address: site.internalUrl, notes: [] });
  expect(await platform.show(site)).toMatchObject({ onHold: true, cms: 'wordpress' });

  const page = await textAt(`${site.internalUrl}/moved-%f0%9f%99%82/`);
  expect(page).toContain(`${site.internalUrl}/wp-content/uploads/a.png`);
  expect(page).not.toContain(new URL(report.oldAddress).hostname);
  expect(JSON.parse(await wordpress(site, `echo json_encode(get_option('widget'));`))).toEqual({
    title: 'Café 🙂',
    url: `${site.internalUrl}/wp-content/uploads/a.png`,
    path: `${site.webRoot}/wp-content/x`,
  });
  const sums = (each) =>
    platform.shell(each, 'find . -type f ! -name wp-config.php -exec cksum {} + | sort | cksum');
  expect(await sums(site)).toBe(await sums(blog));
  const { url } = await platform.json(`sites wp-login ${site.id}`);
  expect((await visit(url)).headers).toMatchObject({
    location: `${site.internalUrl}/wp-admin/`,
    'set-cookie': expect.arrayContaining([expect.stringContaining('wordpress_logged_in_')]),
  });
  expect(await wordpress(site, 'echo count(wp_get_ready_cron_jobs());')).toBe('0');
  await wordpress(site, `update_option('blogname', 'The copy');`);
  expect(await wordpress(blog, `echo get_option('blogname');`)).toBe(blog.title);
});

describe('an upload from another host', () => {
  let site;
  beforeAll(async () => void (site = await platform.createSite()));
  const send = (path, more = '--skip-backup') =>
    platform.panel(`sites import ${path} --site ${site.id} --yes --json ${more}`.trim());
  const listed = (folder) => platform.shell(site, `cd ${folder}; find . ! -type d | sort`);

  async function imported(path, more) {
    const { code, stderr, json } = await send(path, more);
    expect(code, stderr).toBe(0);
    return { ...json, notes: json.notes.join('\n') };
  }

  async function expectMoved(folder = '') {
    expect(JSON.parse(await textAt(`${site.internalUrl}${folder}/`))).toEqual([
      site.internalUrl + folder,
      `${site.webRoot}${folder}/wp-content/a`,
      `${site.internalUrl}${folder}/b`,
    ]);
  }

  it('is found in a cPanel backup, and leaves nothing private in the web root', async () => {
    const files = {
      ...smallWordpress('backup/homedir/public_html', {
        '.htaccess': '# BEGIN WordPress\nRewriteEngine On\n# END WordPress\nRedirect /a /b',
        '.user.ini': 'auto_prepend_file = /home/me/waf.php',
        'old.sql': OLD_DUMP,
        'site.zip': 'PK',
        'wp-config.php.bak': 'secret',
        'wp-content/object-cache.php': '<?php',
        'wp-content/updraft/backup-db.gz': 'secret',
        'wp-content/plugins/shop/schema.sql': 'CREATE TABLE a (a int);',
        'wp-content/plugins/shop/keys/.htaccess': 'Require all denied',
        'wp-content/uploads/manual.zip': 'PK',
        'wp-content/uploads/paid/.htaccess': 'deny from all',
        'wp-content/uploads/paid/book.pdf': 'secret',
      }),
      'backup/homedir/mail/inbox': 'secret',
      'backup/homedir/private/key': 'kept',
      'backup/mysql.sql': 'GRANT USAGE ON *.* TO me;',
      'backup/mysql/me_wp.sql': OLD_DUMP,
      'backup/mysql/me_forum.sql': 'CREATE TABLE forum_options (a int);',
    };
    const script = 'ln -s /etc/passwd backup/homedir/public_html/out; tar -czf $0 backup';
    const { notes, oldAddress } = await imported(packed(platform, files, script));
    await expectMoved();
    expect(oldAddress).toBe('https://old.test');
    for (const part of [
      'in .htaccess',
      '.user.ini',
      'object-cache.php',
      'out → /etc/passwd',
      'homedir/mail',
      'plugins/shop/keys',
    ])
      expect(notes).toContain(part);
    expect((await listed('../not-served')).split('\n')).toEqual([
      ...['./.user.ini', './old.sql', './site.zip', './wp-config.php.bak'],
      ...['./wp-content/object-cache.php', './wp-content/updraft/backup-db.gz', ''],
    ]);
    expect(await platform.shell(site, 'ls ..')).toBe('not-served\nprivate\npublic\n');
    expect(await textAt(`${site.internalUrl}/wp-content/uploads/manual.zip`)).toBe('PK');
    if (isRoot)
      expect(await textAt(`${site.internalUrl}/wp-content/uploads/paid/book.pdf`)).not.toBe(
        'secret',
      );
  });

  it('may be a zip from Windows with no wp-config.php, with its dump beside it, and takes the same database again', async () => {
    const files = smallWordpress('My site (1)', { 'Bücher 100%.txt': 'books' });
    delete files['My site (1)/wp-config.php'];
    const dump = packed(platform, { dump: OLD_DUMP.replaceAll('\n', '\r\n') }, 'gzip <dump >$0');
    await imported(packed(platform, files, WINDOWS_ZIP), `--dump ${dump}`);
    await expectMoved();
    expect(await textAt(`${site.internalUrl}/B%C3%BCcher%20100%25.txt`)).toBe('books');
    expect(await platform.json(`db list --site ${site.id}`)).toHaveLength(1);
  });

  it('may be a folder from macOS, with WordPress in a folder of the site', async () => {
    const files = {
      'index.html': 'Welcome',
      'dump.sql': OLD_DUMP.replaceAll("//old.test'", "//old.test/blog'").replace(
        '21:"http://www.old.test',
        '26:"http://www.old.test/blog',
      ),
      ...smallWordpress('blog', { 'cafe\u0301.txt': 'coffee', '._index.php': '\0\x05\x16\x07' }),
    };
    await imported(packed(platform, files));
    await expectMoved('/blog');
    expect(await textAt(`${site.internalUrl}/blog/caf%C3%A9.txt`)).toBe('coffee');
    expect(await listed('..')).not.toMatch(/\._|\.sql/);
  });

  it('may be a plain PHP site, which keeps its code beside the web root, also through an export and a backup', async () => {
    const files = {
      'app/public/index.php': `<?php require '../lib.php';`,
      'app/lib.php': `<?php foreach (json_decode(file_get_contents('/etc/panel/databases.json')) as $db) {
        $sql = new mysqli($db->host, $db->user, $db->password, $db->name);
        if ($sql->query('SHOW TABLES')->num_rows) echo $sql->query('SELECT a FROM t')->fetch_column(); }`,
      'app/data.sql': `CREATE TABLE t (a text); INSERT INTO t VALUES ('https://old.test');`,
    };
    const { wordpress, notes, databases } = await imported(
      packed(platform, files, 'tar -cf $0 app'),
    );
    expect([wordpress, await textAt(site.internalUrl)]).toEqual([false, 'https://old.test']);
    expect(notes).toContain('The dump "data" is now the database');

    // As after an atomic deploy, the web root is a link into the site's releases.
    await platform.shell(
      site,
      'cd ../..; mkdir deploy; mv site/public deploy/1; ln -s $PWD/deploy/1 site/public; ln -s lib.php site/same; touch ~/job.sh',
    );
    // Its name comes first in the export, and each dump must still go back where it came from.
    const { dbName } = await platform.json(`db create another --site ${site.id}`);
    const archive = join(platform.folder, 'plain.tar.gz');
    await platform.panel(`sites export ${site.id} --output ${archive}`);
    expect((await imported(archive, '')).databases).toEqual([dbName, ...databases]);
    const [backup] = await platform.json(`backups list --site ${site.id}`);
    expect(backup.kind).toBe('before_import');
    const expectWhole = async () => {
      expect(await textAt(site.internalUrl)).toBe('https://old.test');
      expect(await platform.shell(site, 'readlink ../same; test ! -L ../public')).toBe('lib.php\n');
    };
    await expectWhole();

    await platform.panel(`backups download ${backup.id} --output ${archive}`);
    site = await platform.createSite();
    expect((await imported(archive)).notes).toContain('left out: ~/job.sh.');
    await expectWhole();
  });

  it('is refused with its cause if it is damaged, and the site is unchanged', async () => {
    site = await platform.createSite({ files: { 'index.php': 'as it was' } });
    const whole = smallWordpress('', { 'big.txt': randomBytes(9000).toString('hex') });
    const withDump = (dump) => packed(platform, { ...whole, 'dump.sql': dump });
    const multisite = { 'wp-config.php': `<?php define('MULTISITE', true);` };
    for (const [path, cause] of [
      [packed(platform, whole, `${WINDOWS_ZIP}; truncate -s 4000 $0`), 'cut off'],
      [packed(platform, whole, `SECRET=1 ${WINDOWS_ZIP}`), 'password'],
      [packed(platform, whole, 'tar -cz . | head -c 4000 >$0'), 'unexpected end of file'],
      [packed(platform, whole, 'tar -c index.php big.txt | head -c 1024 >$0'), 'cut off'],
      [packed(platform, whole, 'truncate -s 900G big.txt; tar -cSf $0 .'), 'is larger than'],
      [packed(platform, { 'notes.txt': '' }), 'no index.php'],
      [packed(platform, { ...smallWordpress('a'), ...smallWordpress('b') }), 'several sites: a, b'],
      [packed(platform, smallWordpress('', multisite)), 'multisite'],
      [withDump(OLD_DUMP.slice(0, 150)), 'The dump is cut off'],
      [withDump(OLD_DUMP.replace('longtext', 'longtxt')), 'Line 2 of the dump'],
      [withDump(OLD_DUMP.replaceAll('shop7_', 'wp_')), 'no address in a table shop7_options'],
    ]) {
      const { code, stderr } = await send(path);
      expect.soft(`${code} ${stderr}`).toMatch(new RegExp(`^1 [^]*${cause}`));
    }
    expect(await textAt(site.internalUrl)).toBe('as it was');
    expect(await platform.show(site)).toMatchObject({ onHold: false });
    expect(await platform.json(`db list --bolt ${site.boltId}`)).toEqual([]);
    expect(await platform.shell(site, 'ls -A ../..')).not.toContain('.replace');
    expect(readdirSync(join(platform.data, 'agent/uploads'))).toEqual([]);
  });
});
