/** Gives up root for good. Does nothing without a uid, which means that we were never root. */
export function becomeUser(uid: number | undefined): void {
  if (uid === undefined) return;
  process.setgroups?.([]);
  process.setgid?.(uid);
  process.setuid?.(uid);
}
