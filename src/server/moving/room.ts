import { conflict } from '../../core/api/errors.ts';
import { MEBIBYTE, UNLIMITED } from '../../core/rules/units.ts';
import { allowancesOf } from '../bolts/allowances.ts';
import { getBolt } from '../bolts/queries.ts';
import type { Db } from '../db/schema.ts';
import { refuseIfStorageFull } from '../limits/storage.ts';
import { storageText } from '../limits/warnings.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { storageOf } from '../statistics/storage.ts';
import { tooLarge } from '../uploads.ts';

/** In bytes: what the Bolt has free once the site's present files and databases are replaced. Undefined if unlimited. */
export async function roomFor(db: Db, site: SiteRecord): Promise<number | undefined> {
  const { storage } = await allowancesOf(db, await getBolt(db, site.bolt_id));
  if (storage === UNLIMITED) return undefined;
  const sizes = await storageOf(db, site.bolt_id);
  sizes.delete(site.id);
  const others = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  return Math.max(0, storage * MEBIBYTE - others * 1024);
}

/** By the sizes as sent, which is the least that they can need. Call it outside any transaction or lease. */
export async function refuseIfNoRoom(
  services: Services,
  site: SiteRecord,
  sizes: readonly number[],
): Promise<void> {
  const { uploadMegabytes } = services.settings;
  if (Math.max(0, ...sizes) > uploadMegabytes * MEBIBYTE) throw tooLarge(uploadMegabytes);
  await refuseIfStorageFull(services, site.bolt_id);
  const [size, room] = [
    sizes.reduce((sum, each) => sum + each, 0),
    await roomFor(services.db, site),
  ];
  if (room !== undefined && size > room)
    throw conflict(
      `The upload has ${storageText(size / MEBIBYTE)}, and this Bolt has ${storageText(room / MEBIBYTE)} free. Leave out old backups and caches, or get more storage.`,
    );
}
