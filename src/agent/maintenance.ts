import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** The sites that show the maintenance page. One opens when the last of those who closed it is done. */
export class Maintenance {
  private readonly closedBy = new Map<string, readonly number[]>();

  constructor(private readonly folder: string) {}

  isClosed(siteId: number): boolean {
    return [...this.closedBy.values()].some((siteIds) => siteIds.includes(siteId));
  }

  async close(work: string, siteIds: readonly number[]): Promise<void> {
    this.closedBy.set(work, siteIds);
    for (const id of siteIds) await writeFile(this.signOf(id), '');
  }

  async open(work: string): Promise<void> {
    const siteIds = this.closedBy.get(work) ?? [];
    this.closedBy.delete(work);
    for (const id of siteIds) if (!this.isClosed(id)) await rm(this.signOf(id), { force: true });
  }

  private signOf(siteId: number): string {
    return join(this.folder, `${siteId}`);
  }
}
