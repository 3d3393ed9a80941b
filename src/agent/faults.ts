/** A failure that the customer's own code or data causes. It is theirs to read, and no news for the operator's log. */
export class CustomerFault extends Error {}

/** For a sentence about a site's command. The kernel kills one that takes too much memory. */
export function exitText(code: number): string {
  return `exited with code ${code}${code === 137 ? ', as when the site runs out of memory' : ''}`;
}
