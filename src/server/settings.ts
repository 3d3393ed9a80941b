export interface PlanSettings {
  readonly id: string;
  readonly name: string;
  readonly sites: number;
  readonly storage: number;
  readonly dynamicRequests: number;
  readonly phpMemoryLimit: number;
}

export interface ServerSettings {
  readonly host: string;
  readonly port: number;
  /** A `postgres://` URL, or the path of an SQLite file. */
  readonly database: string;
  /** Encrypts the secrets in the database, and so is kept outside it. */
  readonly secretKey: string;
  readonly agentSocket: string;
  /** Used in sites' addresses until the agent has reported its own. */
  readonly httpPort: number;
  readonly httpsPort: number;
  readonly baseDomain: string;
  readonly brandName: string;
  readonly supportUrl?: string;
  readonly plans: readonly PlanSettings[];
  readonly locations: readonly { readonly id: string; readonly name: string }[];
  /** Where this machine stands. */
  readonly location: string;
  readonly adminEmail: string;
  readonly adminPassword?: string;
}
