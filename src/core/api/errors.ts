export const ERROR_CODES = { userBlocked: 403001, unpaidInvoices: 403002 } as const;
export const INVALID_URI = 'Invalid URI';

/** Field name to its message. */
export type FieldErrors = Readonly<Record<string, string>>;

interface Particulars {
  readonly title?: string;
  readonly code?: number;
  readonly fields?: FieldErrors;
  readonly mfaToken?: string;
}

const TITLES: Record<number, string> = {
  400: 'Bad request',
  401: 'Unauthenticated',
  402: 'Payment required',
  403: 'Forbidden',
  404: 'Not found',
  409: 'Conflict',
  413: 'Too large',
  422: 'Invalid input',
  429: 'Too many requests',
  503: 'Unavailable',
};

/** A refusal: thrown by the server's handlers, and again by the client that reads it. */
export class ApiError extends Error {
  readonly title: string;
  readonly code: number;
  readonly fields: FieldErrors;
  /** Set when a sign-in needs a code as well. */
  readonly mfaToken?: string;

  constructor(
    readonly status: number,
    message: string,
    particulars: Particulars = {},
  ) {
    super(message);
    this.title = particulars.title ?? TITLES[status] ?? 'Error';
    this.code = particulars.code ?? status;
    this.fields = particulars.fields ?? {};
    this.mfaToken = particulars.mfaToken;
  }
}

/** No answer came at all. */
export class UnreachableError extends Error {}

export function invalid(fields: FieldErrors): ApiError {
  return new ApiError(422, Object.values(fields).join('\n'), { fields });
}

export function notFound(thing: string): ApiError {
  return new ApiError(404, `${thing} not found`);
}

export function forbidden(reason?: string): ApiError {
  return new ApiError(403, reason ? `Insufficient access. ${reason}` : 'Insufficient access.');
}

export function conflict(message: string): ApiError {
  return new ApiError(409, message);
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

export function beingDeleted(noun: 'Bolt' | 'site'): string {
  return `The ${noun} is being deleted.`;
}
