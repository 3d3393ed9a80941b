import type { FastifyError, FastifyReply } from 'fastify';
import { ApiError, conflict } from '../../core/api/errors.ts';
import { encodeError } from '../../core/client/envelope.ts';
import { AgentAwayError, AgentRefusal } from '../../host/operations.ts';
import { errorCode } from '../../system/files.ts';
import { DatabaseAwayError } from '../db/interruptions.ts';

export const BODY_LIMIT = 1024 * 1024;

// PostgreSQL's codes.
const DEADLOCK = '40P01';
const DISK_FULL = '53100';

/** Gives nothing for a fault of our own, whose details stay in the log. */
export function knownError(error: unknown): ApiError | undefined {
  if (error instanceof ApiError) return error;
  if (error instanceof AgentAwayError) {
    return new ApiError(503, `The hosting server is not available. ${error.message}`);
  }
  if (error instanceof DatabaseAwayError) {
    return new ApiError(
      503,
      "The panel's database is not available. Sites go on serving. Try again in a moment.",
    );
  }
  if (error instanceof AgentRefusal) {
    return conflict(`The server refused this, and nothing was changed. ${error.message}`);
  }
  if (errorCode(error) === DEADLOCK)
    return conflict('Another change got in the way of this one. Try again.');
  if (['SQLITE_FULL', DISK_FULL].includes(errorCode(error) ?? '')) {
    return new ApiError(507, "The panel's disk is full, and nothing was changed.");
  }
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) return new ApiError(413, 'The request body is larger than 1 MB.');
  return statusCode < 500 ? new ApiError(statusCode, message) : undefined;
}

export const INTERNAL_ERROR = new ApiError(500, 'Something went wrong.');

export function sendError(reply: FastifyReply, error: ApiError): FastifyReply {
  return reply.status(error.status).send(encodeError(error));
}
