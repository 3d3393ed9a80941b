import { beforeAll, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { createUser } from '../support/people.ts';
import { addSecondPhp } from '../support/second-php.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
addSecondPhp(platform);

const REPORT = `<?php echo json_encode(['runtime' => getenv('RUNTIME'), 'memory' => ini_get('memory_limit'), 'upload' => ini_get('upload_max_filesize'),
  'zone' => date_default_timezone_get(), 'intl' => extension_loaded('intl'), 'ftp' => extension_loaded('ftp'), 'gd' => extension_loaded('gd'),
  'log' => basename(ini_get('error_log')), 'nice' => (int) explode(' ', file_get_contents('/proc/self/stat'))[18]]);`;
let person, site;
const php = (words) => platform.json(`php ${words} --site ${site.id}`);
const reported = async () => JSON.parse(await textAt(site.internalUrl));

beforeAll(async () => {
  person = await createUser(platform);
  site = await platform.createSite({ person, files: { 'index.php': REPORT } });
});

it('reports each changed setting on the web, over SSH and in cron, and no request fails meanwhile', async () => {
  expect(await reported()).toMatchObject({
    runtime: false,
    memory: '256M',
    zone: 'UTC',
    intl: true,
  });
  const statuses = new Set();
  let isChanging = true;
  const load = Array.from({ length: 2 }, async () => {
    while (isChanging) statuses.add((await visit(site.internalUrl)).status);
  });
  await php('extensions disable intl');
  await php('set --version 8.3 --yes');
  await php('set --memory 128 --upload-size 2 --time-zone Asia/Tokyo');
  await php('reset-opcache');
  await php('reload');
  isChanging = false;
  await Promise.all(load);
  expect([...statuses]).toEqual([200]);

  const expected = {
    runtime: 'second',
    memory: '128M',
    upload: '2M',
    zone: 'Asia/Tokyo',
    intl: false,
    gd: true,
  };
  expect(await reported()).toMatchObject(expected);
  const command = 'php site/public/index.php';
  const job = await platform.json([
    'cron',
    'create',
    '--site',
    `${site.id}`,
    '--schedule',
    '0 0 1 1 *',
    '--command',
    command,
  ]);
  expect(JSON.parse((await platform.json(`cron run ${job.id}`)).output)).toMatchObject(expected);
  const key = makeKey(platform.folder);
  await platform.json(`ssh-keys add ${key.path}.pub --site ${site.id}`);
  expect((await sshClient(site, key).run('ssh', command)).json).toMatchObject(expected);
  expect(
    (await visit(site.internalUrl, { method: 'POST', headers: { 'content-length': 3e6 } })).status,
  ).toBe(413);
});

it('disables and enables all extensions but those that are left out', async () => {
  await php('extensions disable all');
  expect(await reported()).toMatchObject({ intl: false, gd: false, ftp: true });
  await php('extensions disable ftp');
  await php('extensions enable all');
  expect(await reported()).toMatchObject({ intl: true, gd: true, ftp: false });
});

it("applies staff's settings: the error log, the priority and the number of workers", async () => {
  await php('set --no-separate-error-log');
  await php('workers --nice 20 --max 1');
  expect(await reported()).toMatchObject({ log: 'error.log', nice: 19 });
  await platform.writeFile(site, 'pid.php', '<?php usleep(50000); echo getmypid();');
  expect(
    new Set(await Promise.all([1, 2, 3].map(() => textAt(`${site.internalUrl}/pid.php`)))).size,
  ).toBe(1);
  expect(
    (await platform.json(['php', 'workers', '--site', `${site.id}`, '--max', ''])).phpWorkers,
  ).toMatchObject({ max: 48, nice: 20 });
});

it.each([
  ['extensions disable dom', /cannot load \w+, which needs another extension/],
  ['extensions enable nothing', /no extension "nothing"/],
  ['set --version 5.6 --yes', /has no PHP 5.6/],
  ['set --memory 1024', /plan allows 256 MB/],
])('`php %s` says why not, and the old PHP serves on', async (words, reason) => {
  const [before, shown] = [await reported(), await php('show')];
  const { code, stderr } = await platform.panelAs(person, `php ${words} --site ${site.id}`);
  expect([code === 0, stderr]).toEqual([false, expect.stringMatching(reason)]);
  expect([await reported(), await php('show')]).toEqual([before, shown]);
});

it('never hands the site a setting that is refused, since PHP may be woken or cron run meanwhile', async () => {
  const writtenAt = () => platform.shell(site, 'stat -c %y /etc/panel/php.ini');
  const before = await writtenAt();
  await expect(
    person.client.call(api.sites.update, { siteId: site.id, disableExtensions: 'dom' }),
  ).rejects.toThrow('cannot load');
  expect(await writtenAt()).toBe(before);
});
