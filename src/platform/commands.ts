import type { Io } from '../terminal/io.ts';
import type { Given, PlatformCommand } from '../terminal/joined.ts';

type Run = (given: Given, io: Io, distFolder: string) => Promise<number>;

/** Each is loaded only when asked for: the long-lived agent should not carry the others. */
const COMMANDS: Record<PlatformCommand, () => Promise<Run>> = {
  serve: async () => (await import('./serve.ts')).serve,
  agent: async () => (await import('./serve.ts')).serveAgent,
  setup: async () => (await import('./setup/setup.ts')).setup,
  install: async () => (await import('./install/install.ts')).install,
  stopDaemons: async () => (await import('./stop-daemons.ts')).stopDaemons,
  rollBack: async () => (await import('./recovery/rollback.ts')).rollBackPlatform,
  doctor: async () => (await import('./doctor/doctor.ts')).doctor,
  backUp: async () => (await import('./recovery/backup.ts')).backUpPlatform,
  restore: async () => (await import('./recovery/restore.ts')).restorePlatform,
  migrateDb: async () => (await import('./migrate-db.ts')).migrateDatabase,
  resetPassword: async () => (await import('./reset-password.ts')).resetPassword,
};

export async function runPlatform(
  command: PlatformCommand,
  ...rest: Parameters<Run>
): Promise<number> {
  return (await COMMANDS[command]())(...rest);
}
