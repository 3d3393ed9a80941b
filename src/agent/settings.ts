export interface BackupSettings {
  /** A folder, or restic's name for a place on SFTP or S3. */
  readonly backupRepository: string;
  readonly backupSshKeyFile?: string;
  readonly backupS3AccessKey?: string;
  readonly backupS3SecretKey?: string;
  readonly backupS3Region?: string;
}

export interface AgentSettings extends BackupSettings {
  readonly dataFolder: string;
  /** Sockets and generated config. Its path is short and has no character that needs quoting. */
  readonly runFolder: string;
  readonly socketPath: string;
  readonly host: string;
  readonly publicIp?: string;
  readonly publicIpv6?: string;
  readonly httpPort: number;
  readonly httpsPort: number;
  readonly uidBase: number;
  readonly programPath: string;
  readonly daemonCgroup?: string;
  readonly phpIdleSeconds: number;
  readonly phpRuntimes: readonly { readonly version: string; readonly folder: string }[];
  readonly probeSeconds: number;
  readonly storageSeconds: number;
  readonly proxies: readonly string[];
  readonly proxyHeader: string;
  readonly cacheMegabytes: number;
  readonly firewallRules: string;
  readonly sshPort: number;
  readonly cronSeconds: number;
  readonly siteMailPerHour: number;
  readonly wordpressSource: string;
  readonly malwareFileMegabytes: number;
  readonly clamavSignatures: string;
  readonly wordpressReleases: string;
  readonly wordpressApi: string;
  readonly wordpressOffline: boolean;
}
