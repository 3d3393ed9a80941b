import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it, onTestFinished } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { PANEL } from '../support/commands.ts';
import { freePort } from '../support/ports.ts';
import { Postgres } from '../support/postgres.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

function inSqlite(file, work) {
  const db = new Database(file);
  try {
    return work(db);
  } finally {
    db.close();
  }
}

const inAnyOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();

it('moves an installation from SQLite with every row and adds a replica, while its sites serve', async () => {
  const postgres = await new Postgres().start();
  onTestFinished(() => postgres.remove());
  const platform = ownPlatform();
  const agent = await platform.launch('agent');
  await platform.serve('--no-agent');
  const { client } = platform.admin;
  const site = await platform.createSite({
    name: 'Blåbær 🫐',
    files: { 'index.php': '<?php echo 6 * 7;' },
  });
  const gone = await client.call(api.sites.create, { boltId: site.boltId, title: 'Short-lived' });
  await watchJob(
    client,
    (await client.call(api.sites.delete, { siteId: gone.id, skipBackup: true })).id,
  );

  const answers = new Set();
  let isVisited = true;
  const visits = (async () => {
    for (; isVisited; await new Promise((resolve) => setTimeout(resolve, 50)))
      answers.add(await textAt(site.internalUrl));
  })();
  onTestFinished(() => void (isVisited = false));
  const file = join(platform.data, 'server/panel.db');
  const migrate = (input = postgres.url) =>
    platform.panel(`platform migrate-db --url-stdin --json --data ${platform.data}`, { input });
  const refusal = async (input) => (await migrate(input)).stderr;
  const serve = (env) =>
    platform.panel(`serve --no-agent --data ${platform.data}`, { env, bin: PANEL });

  expect(await refusal()).toContain('The server is running');
  await platform.server.end('SIGTERM');
  expect((await serve({ PANEL_DATABASE_URL: postgres.url })).stderr).toContain('Move them with');
  const unknown = await refusal(postgres.url.replace('panel@/postgres', 'panel:hunter2@/nowhere'));
  expect([unknown, unknown.includes('hunter2')]).toEqual([
    expect.stringContaining('"nowhere" does not exist'),
    false,
  ]);
  await postgres.query('create user guest');
  expect(await refusal(postgres.url.replace('panel@', 'guest@'))).toContain(
    'may not create tables',
  );
  await postgres.query('create table theirs (id int)');
  expect(await refusal()).toContain('has tables already');
  await postgres.query('drop table theirs');
  // SQLite takes text for a number, and the failed move must leave the target empty.
  inSqlite(file, (db) => db.exec("insert into rate_limits values ('odd', 'many', '')"));
  expect(await refusal()).toContain('Nothing was moved. The table rate_limits');
  inSqlite(file, (db) => db.exec("delete from rate_limits where name = 'odd'"));
  inSqlite(file, (db) => db.prepare("insert into platform_values values ('odd', ?)").run('a\0b'));

  const before = readFileSync(file);
  const { json, stderr } = await migrate();
  expect(json?.tables, stderr).toMatchObject({ sites: 1, users: 1 });
  expect(readFileSync(file).equals(before)).toBe(true);
  const tables = inSqlite(file, (db) =>
    db
      .prepare(
        "select name from pragma_table_list where type = 'table' and name not glob 'sqlite_*' and name not glob 'kysely_*'",
      )
      .all()
      .map(({ name }) => [name, db.prepare(`select * from "${name}"`).all()]),
  );
  for (const [name, rows] of tables)
    expect(inAnyOrder(await postgres.query(`select * from "${name}"`)), name).toEqual(
      inAnyOrder(rows).map((row) => row.replace('a\\u0000b', 'a\uFFFDb')),
    );
  expect(await refusal()).toContain('moved to PostgreSQL already');
  expect((await serve()).stderr).toContain('The records have moved to PostgreSQL');

  platform.env.PANEL_DATABASE_URL = postgres.url;
  await platform.serve('--no-agent');
  // With the session from before, and a secret that the same key has sealed.
  expect((await platform.show(site)).apikey).toBe(site.apikey);
  const next = await platform.createSite({ files: { 'index.php': 'new' } });
  expect([next.id, await textAt(next.internalUrl)]).toEqual([gone.id + 1, 'new']);

  const { joinToken } = await platform.json('staff servers token 1');
  await agent.end('SIGTERM');
  platform.env.PANEL_AGENT_PORT = String(await freePort());
  await platform.launch('agent', '--url', platform.url, '--join', joinToken);
  const replica = ownPlatform({
    PANEL_DATABASE_URL: postgres.url,
    PANEL_SECRET_KEY_FILE: join(platform.data, 'secret.key'),
    PANEL_PUBLIC_URL: platform.url,
  });
  await platform.server.end('SIGTERM');
  await replica.serve('--no-agent');
  const first = () => replica.admin.client.call(api.servers.show, { serverId: 1 });
  await expect.poll(first).toMatchObject({ status: 'online', connection: 'tls', lostSites: 0 });
  const third = await replica.admin.client.call(api.sites.create, {
    boltId: site.boltId,
    title: 'By the replica',
  });
  expect(third.status).toBe('online');
  isVisited = false;
  await visits;
  expect([[...answers], platform.loggedErrors()]).toEqual([['42'], []]);
});
