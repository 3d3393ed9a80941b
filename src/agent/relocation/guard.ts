import { type JsonObject, objectOf } from '../../core/client/envelope.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { relocationOperations, relocationStreams } from '../../host/relocation.ts';
import type { Stack } from '../stack.ts';

/** Besides a move's own. Whatever is not named here could write. */
const HARMLESS = ['readLog', 'logMail', 'purge', 'readQuarantined'];

const SPECS_OF_SITES = ['applySite', 'repairSite', 'removeSite'];

function boltIdOf(
  { sites, bolts }: Stack,
  operation: string,
  input: JsonObject,
): number | undefined {
  if (operation === 'applyBolt') return Number(input.id);
  const siteId = SPECS_OF_SITES.includes(operation) ? input.id : input.siteId;
  if (siteId !== undefined) return sites.get(Number(siteId))?.identity?.boltId;
  return bolts.all().find(({ databases }) => databases.some(({ name }) => name === input.name))?.id;
}

/** As "away", so that changes stay pending and jobs wait, and both then reach whichever machine serves. */
export function refuseIfPaused(stack: Stack, operation: string, input: unknown): void {
  if (HARMLESS.includes(operation)) return;
  if (operation in relocationOperations || operation in relocationStreams) return;
  if (stack.pauses.stageOf(boltIdOf(stack, operation, objectOf(input))))
    throw new AgentAwayError('The Bolt is paused for a move. Try again in a moment.');
}
