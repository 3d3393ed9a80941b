/** Wrong flags or input. The command line exits 2. */
export class UsageError extends Error {}

/** A name or id that matches nothing. The command line exits 3. */
export class NoMatchError extends Error {}

/** No server or token is set. The command line exits 4. */
export class SignInError extends Error {}

/** Ctrl-C at a prompt. The command line exits 130. */
export class InterruptedError extends Error {}
