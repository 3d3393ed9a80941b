import Database from 'better-sqlite3';
import { join } from 'node:path';
import { expect } from 'vitest';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { createUser, unique } from '../support/people.ts';

// A case sets the scene for one action and gives: who acts (`person`), on what (`row`), where
// the TUI (`place`) and the web (`path`) offer it, and how to `check` that it really happened.

export async function siteScene(platform, input) {
  const person = await createUser(platform);
  const site = await platform.createSite({ person, ...input });
  const shown = () => platform.show(site);
  return { person, row: site, place: 'sites', path: webPaths.sites(site.boltId), shown };
}

/** For what is listed within a site: the TUI gets there by the site's `key`. */
export async function within(platform, key, path) {
  const scene = await siteScene(platform);
  const call = (op, input) => scene.person.client.call(op, { siteId: scene.row.id, ...input });
  return { ...scene, site: scene.row, key, call, path: path(scene.row.boltId, scene.row.id) };
}

/** For cases that share a scene. A worker keeps its modules from one file, and platform, to the next. */
export function onceForPlatform(makeScene) {
  const scenes = new WeakMap();
  return (platform) =>
    scenes.get(platform) ?? scenes.set(platform, makeScene(platform)).get(platform);
}

export const becomes = (scene, values) => ({
  ...scene,
  check: async () => expect(await scene.shown()).toMatchObject(values),
});
export const goes = (scene) => ({
  ...scene,
  check: () => expect(scene.shown()).rejects.toMatchObject({ status: 404 }),
});

/** For a state that no operation brings about. */
export function runSql({ data }, statement, ...values) {
  const db = new Database(join(data, 'server/panel.db'));
  db.prepare(statement).run(...values);
  db.close();
}

export async function boltScene(platform) {
  const person = await createUser(platform);
  const row = await person.client.call(boltsApi.create, { name: unique('bolt'), site: false });
  const shown = () => person.client.call(boltsApi.show, { boltId: row.id });
  return { person, row, place: 'bolts', path: webPaths.bolts, shown };
}
