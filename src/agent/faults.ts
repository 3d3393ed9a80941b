/** A failure that the customer's own code or data causes. It is theirs to read, and no news for the operator's log. */
export class CustomerFault extends Error {}
