import { ApiError, ERROR_CODES, INVALID_URI, UnreachableError } from '../api/errors.ts';
import { messageOf } from '../rules/text.ts';

export const BLOCKED_TEXTS = {
  [ERROR_CODES.userBlocked]:
    'Your account is locked. This usually happens if you have unpaid invoices or have misused our service. Please contact support for more information.',
  [ERROR_CODES.unpaidInvoices]:
    'Your account has unpaid invoices. Please add a new credit card to continue.',
};
export const OWNER_LOCKED =
  'The account that owns this Bolt is locked. Its owner can contact support.';

export const INVALID_LOGIN = 'Invalid email or password. Please try again or reset your password.';
export const SILENT_LOGIN_FAILED = 'Authentication failed. Please log in again.';

export function errorText(error: unknown): string {
  if (error instanceof ApiError && error.status === 404) return 'Resource not found';
  return messageOf(error) || 'Unexpected error';
}

export function loginErrorText(error: unknown): string {
  if (error instanceof UnreachableError) return `Unknown error. ${error.message}`;
  if (!(error instanceof ApiError)) return 'Unknown error';
  return error.status === 401 ? INVALID_LOGIN : error.message || 'Authentication unsuccessful';
}

/** Some refusals concern the session rather than the call, and send the user elsewhere. */
export function detourFor(error: unknown): 'login' | 'blocked' | 'landing' | undefined {
  if (!(error instanceof ApiError)) return undefined;
  if (error.status === 401) return 'login';
  if (error.status === 403 && error.code in BLOCKED_TEXTS) return 'blocked';
  return error.status === 404 && error.title === INVALID_URI ? 'landing' : undefined;
}
