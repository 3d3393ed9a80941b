/** Numeric ids for root mode. No account is made on the machine for any of them. */
export interface Identities {
  readonly server?: number;
  readonly edge?: number;
  readonly web?: number;
  readonly database?: number;
  /** sshd's unprivileged half. The two ids after it are its groups. */
  readonly ssh?: number;
  /** Runs MariaDB's clients, which belong to no site. */
  readonly databaseClient?: number;
  /** Runs restic, and owns a local repository. */
  readonly backup?: number;
  site(siteId: number): number | undefined;
}

const FIRST_SITE = 100;

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** For an ordinary user each id is undefined: everything runs as that user. */
export function identities(uidBase: number): Identities {
  if (!isRoot()) return { site: () => undefined };
  return {
    server: uidBase,
    edge: uidBase + 1,
    web: uidBase + 2,
    database: uidBase + 3,
    ssh: uidBase + 4,
    databaseClient: uidBase + 7,
    backup: uidBase + 8,
    site: (siteId) => uidBase + FIRST_SITE + siteId,
  };
}
