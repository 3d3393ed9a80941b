import { sql } from 'kysely';
import { addonsApi, type Addon } from '../../core/api/addons.ts';
import { conflict, notFound } from '../../core/api/errors.ts';
import {
  ADDON_KEYS,
  addonEffect,
  SITE_ADDONS,
  withAddons,
  type AddonKey,
} from '../../core/rules/addons.ts';
import { LEGACY_PHP, phpWorkers } from '../../core/rules/php.ts';
import { nameKey } from '../../core/rules/text.ts';
import { pageOf } from '../db/lists.ts';
import { asFlag, type Db, type RowOf } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { renewBoltLimits } from '../limits/resources.ts';
import { memoryAllowed, phpSettingsOf } from '../php/settings.ts';
import { timestamp } from '../services.ts';
import { changeSite } from '../sites/change.ts';
import { partsOf } from '../sites/parts.ts';
import { getSite } from '../sites/queries.ts';

type AddonRow = RowOf<'site_addons'>;

function present({ id, addon, enabled, site_id, created_at }: AddonRow): Addon {
  return {
    id,
    addon,
    name: SITE_ADDONS[addon].name,
    description: addonEffect(addon),
    enabled: enabled === 1,
    environmentId: site_id,
    createdAt: created_at,
  };
}

/** Raises the site's setting to what the add-on gives, or brings it back within what is left. */
async function adjustPhp(
  call: Call<'site'>,
  db: Db,
  addon: AddonKey,
  isOn: boolean,
): Promise<void> {
  const site = await getSite(db, call.target.id);
  const fit = isOn ? Math.max : Math.min;
  const update = db.updateTable('sites').where('id', '=', site.id);
  if (addon === 'php-memory') {
    await update
      .set({ php_memory_limit: fit(site.php_memory_limit, memoryAllowed(site)) })
      .execute();
  } else if (addon === 'php-workers') {
    if (isOn && site.is_legacy) throw conflict(LEGACY_PHP);
    const settings = phpSettingsOf(site);
    const usual = phpWorkers.shape.max.parse(undefined);
    settings.workers.max = fit(settings.workers.max, withAddons(usual, addon, isOn ? [addon] : []));
    await update.set({ php_settings: JSON.stringify(settings) }).execute();
  }
}

/** `write` gives the add-on as it is afterwards. */
async function change(
  call: Call<'site'>,
  write: (db: Db) => Promise<AddonRow | undefined>,
): Promise<Addon> {
  let row: AddonRow | undefined;
  await changeSite(call, async (db) => {
    const isOn = (held: readonly AddonRow[]): boolean =>
      held.some(({ id, enabled }) => id === row?.id && enabled);
    const before = await partsOf(db, 'site_addons', call.target.id);
    row = await write(db);
    if (!row) throw notFound('Add-on');
    const isOnNow = isOn(await partsOf(db, 'site_addons', call.target.id));
    if (isOnNow !== isOn(before)) await adjustPhp(call, db, row.addon, isOnNow);
    await renewBoltLimits(db, call.target.id);
  });
  return present(row as AddonRow);
}

export const addonHandlers: Handlers<typeof addonsApi> = {
  list(input, { db }) {
    const matching = ADDON_KEYS.filter((key) =>
      nameKey(`${key} ${SITE_ADDONS[key].name}`).includes(input.q ?? ''),
    );
    const query = db
      .selectFrom('site_addons')
      .selectAll()
      .where('site_id', '=', input.siteId)
      .where(sql`addon`, 'in', ['', ...matching]);
    return pageOf(query.orderBy('id'), input, (rows) => rows.map(present));
  },

  add: ({ siteId: site_id, addon }, call) =>
    change(call, (db) =>
      unlessTaken(
        db
          .insertInto('site_addons')
          .values({ site_id, addon, enabled: 1, created_at: timestamp(call) })
          .returningAll()
          .executeTakeFirst(),
        { addon: 'The site has this add-on already.' },
      ),
    ),

  update: ({ siteId: site_id, addonId: id, enabled }, call) =>
    change(call, (db) =>
      db
        .updateTable('site_addons')
        .set({ enabled: asFlag(enabled) })
        .where(({ and }) => and({ id, site_id }))
        .returningAll()
        .executeTakeFirst(),
    ),

  async remove({ siteId: site_id, addonId: id }, call) {
    await change(call, (db) =>
      db
        .deleteFrom('site_addons')
        .where(({ and }) => and({ id, site_id }))
        .returningAll()
        .executeTakeFirst(),
    );
  },
};
