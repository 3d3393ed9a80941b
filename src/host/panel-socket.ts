import { join } from 'node:path';

/** Where the server listens for the edge of its own machine. Only the edge may enter that folder. */
export function panelSocket(runFolder: string): string {
  return join(runFolder, 'panel/panel.sock');
}
