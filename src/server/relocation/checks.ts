import { beingDeleted, conflict, invalid } from '../../core/api/errors.ts';
import { enabledExtensions, runtimeFor } from '../../core/rules/php.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import { MOST_FORWARD_TARGETS } from '../../host/relocation.ts';
import type { BoltRecord } from '../bolts/queries.ts';
import { deleteDatabaseJob, importJob } from '../databases/jobs.ts';
import type { Db } from '../db/schema.ts';
import { selectForwards } from '../forwards/queries.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { storageText } from '../limits/warnings.ts';
import { phpSettingsOf, runtimesOf } from '../php/settings.ts';
import { hasAddon } from '../security/addons.ts';
import { serverForMove } from '../servers/placement.ts';
import { getServer, type ServerRecord } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { selectSites, type SiteRecord } from '../sites/queries.ts';
import { storageUsed } from '../statistics/storage.ts';
import { clearJob, type Remains } from './clear-job.ts';

/** The copy needs more than the original: MariaDB's own figures are estimates, and the Bolt grows. */
const ROOM = { factor: 1.2, spare: 512 * MEBIBYTE };

/** They hold no lock if no site uses the database. */
const DATABASE_JOBS = [importJob.kind, deleteDatabaseJob.kind];

function refuse(text: string): never {
  throw invalid({ serverId: text });
}

/** They are part of each site's addresses, which WordPress keeps in its database. */
function checkPorts(from: ServerRecord, to: ServerRecord): void {
  const portsOf = (server: ServerRecord): string => `${server.http_port} and ${server.https_port}`;
  if (portsOf(from) !== portsOf(to))
    refuse(
      `${to.hostname} serves on the ports ${portsOf(to)}, and ${from.hostname} on ${portsOf(from)}. The sites' addresses would change.`,
    );
}

function checkPhp(site: SiteRecord, to: ServerRecord): void {
  const used = runtimeFor(runtimesOf(site), site.php_version);
  if (!used) return;
  const offered = runtimesOf(to).find(({ version }) => version === used.version);
  if (!offered) refuse(`${site.title} runs PHP ${used.version}, which ${to.hostname} lacks.`);
  const lacking = enabledExtensions(used, phpSettingsOf(site).extensions).filter(
    (name) => !offered.extensions.some((extension) => extension.name === name),
  );
  if (lacking.length > 0)
    refuse(`${site.title} uses PHP extensions that ${to.hostname} lacks: ${lacking.join(', ')}.`);
}

async function differencesOf(
  db: Db,
  sites: readonly SiteRecord[],
  from: ServerRecord,
  to: ServerRecord,
): Promise<string[]> {
  const differences = [];
  if (from.is_legacy !== to.is_legacy)
    differences.push(
      to.is_legacy
        ? `${to.hostname} is a legacy server, where some PHP settings cannot be changed.`
        : `${to.hostname} is no legacy server, so paths that start with /kunder will stop working.`,
    );
  for (const site of to.scans_malware && !to.is_legacy ? [] : sites)
    if (await hasAddon(db, 'malware', site.id))
      differences.push(
        `${site.title} has the malware scanner, which ${to.hostname} does not offer.`,
      );
  return differences;
}

async function checkJobs(db: Db, boltId: number, to: ServerRecord): Promise<void> {
  const unfinished = db.selectFrom('jobs').selectAll().where('status', 'in', UNFINISHED);
  const busy = unfinished.where('bolt_id', '=', boltId).where('kind', 'in', DATABASE_JOBS);
  const job = await busy.executeTakeFirst();
  if (job) throw conflict(`Wait for job ${job.id}: ${job.title}.`);
  const clearing = unfinished.where('kind', '=', clearJob.kind).where('server_id', '=', to.id);
  for (const { id, input } of await clearing.execute())
    if ((JSON.parse(input) as Remains).boltId === boltId)
      refuse(`${to.hostname} still has an earlier copy of the Bolt. Wait for job ${id}.`);
}

async function checkForwarding(db: Db, from: ServerRecord, to: ServerRecord): Promise<void> {
  if (!(to.ip ?? to.ipv6)) refuse(`${to.hostname} has no address that visitors could be sent to.`);
  const others = await selectForwards(db)
    .innerJoin('bolts', 'bolts.id', 'departures.bolt_id')
    .clearSelect()
    .select('bolts.server_id')
    .distinct()
    .where('departures.server_id', '=', from.id)
    .where('bolts.server_id', '!=', to.id)
    .execute();
  if (others.length >= MOST_FORWARD_TARGETS)
    refuse(`${from.hostname} forwards to ${others.length} servers already. Choose one of those.`);
}

export async function sitesOf(db: Db, boltId: number): Promise<SiteRecord[]> {
  return selectSites(db).where('sites.bolt_id', '=', boltId).orderBy('sites.id').execute();
}

/** By the sizes that were last measured. */
export async function checkRoom(
  db: Db,
  boltId: number,
  to: ServerRecord,
  freeBytes: number,
): Promise<void> {
  const needed = (await storageUsed(db, boltId)) * MEBIBYTE * ROOM.factor + ROOM.spare;
  if (needed > freeBytes)
    refuse(
      `The Bolt needs ${storageText(needed / MEBIBYTE)}, and ${to.hostname} has ${storageText(freeBytes / MEBIBYTE)} free.`,
    );
}

/** All that the records can tell. Gives the differences that have been accepted. */
export async function checkMove(
  services: Services,
  bolt: BoltRecord,
  { toId, acceptDifferences }: { toId: number; acceptDifferences: boolean },
): Promise<string[]> {
  const { db } = services;
  if (bolt.deleted_at !== null && bolt.erase_at === null) throw conflict(beingDeleted('Bolt'));
  const from = await getServer(db, bolt.server_id);
  if (toId === from.id) refuse(`The Bolt is on ${from.hostname} already.`);
  const to = await serverForMove(db, bolt, toId);
  if (to.status !== 'online') refuse(`${to.hostname} is not online. ${to.remedy ?? ''}`.trim());
  if (from.status !== 'online')
    throw conflict(`The Bolt's server is not online. ${from.remedy ?? ''}`.trim());
  checkPorts(from, to);
  const sites = await sitesOf(db, bolt.id);
  for (const site of sites) checkPhp(site, to);
  await checkJobs(db, bolt.id, to);
  await checkForwarding(db, from, to);
  const differences = await differencesOf(db, sites, from, to);
  if (differences.length > 0 && !acceptDifferences)
    throw invalid({ acceptDifferences: `${differences.join(' ')} Accept that to move the Bolt.` });
  return differences;
}
