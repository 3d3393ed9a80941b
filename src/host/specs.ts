import * as z from 'zod';

// The agent trusts none of this: each value that reaches a path, a config file or SQL is narrow.
const folder = '[a-z]+_\\d+';

export const recordId = z.int().min(1);
export const boltFolder = z.string().regex(new RegExp(`^${folder}$`));
export const databaseName = z.string().regex(/^[a-z]+_db\d+$/);

const hostname = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)+$/);
const pemBlocks = z
  .string()
  .regex(/^(-----BEGIN [A-Z ]+-----\n([A-Za-z0-9+/=]+\n)+-----END [A-Z ]+-----\n)+$/);

/** All that a machine needs in order to serve one site. */
export const siteSpec = z.object({
  id: recordId,
  revision: z.int().min(1),
  /** `bolt/site`, as `siteKey` makes it. */
  key: z.string().regex(new RegExp(`^${folder}/${folder}$`)),
  /** The site's user name inside its sandbox. */
  user: z.string().regex(/^[a-z]+-\d+$/),
  internalDomain: hostname,
  /** `certificate` holds the chain, then the private key. */
  domains: z.array(z.object({ name: hostname, certificate: pemBlocks })),
  cacheMode: z.enum(['none', 'static', 'all']),
  php: z.object({ memoryLimit: z.int().min(1) }),
});

/** A database's user is named like the database. */
export const databaseSpec = z.object({ name: databaseName, password: z.string().min(1) });

export const boltSpec = z.object({
  id: recordId,
  revision: z.int().min(1),
  databases: z.array(databaseSpec),
});

export type SiteSpec = z.output<typeof siteSpec>;
export type BoltSpec = z.output<typeof boltSpec>;
export type DatabaseSpec = z.output<typeof databaseSpec>;
