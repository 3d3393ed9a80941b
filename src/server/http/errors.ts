import type { FastifyError, FastifyReply } from 'fastify';
import { ApiError, conflict } from '../../core/api/errors.ts';
import { encodeError } from '../../core/client/envelope.ts';
import { AgentAwayError, AgentRefusal } from '../../host/operations.ts';
import { errorCode } from '../../system/files.ts';
import { DatabaseAwayError, lacksRoom, PANEL_DISK_FULL } from '../db/interruptions.ts';

export const BODY_LIMIT = 1024 * 1024;

/** PostgreSQL's code. */
const DEADLOCK = '40P01';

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
  // A request may write more than once, so nothing can be promised of its first writes.
  if (lacksRoom(error))
    return new ApiError(
      507,
      `${PANEL_DISK_FULL} Check the outcome, and try again once it has room.`,
    );
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) return new ApiError(413, 'The request body is larger than 1 MB.');
  return statusCode < 500 ? new ApiError(statusCode, message) : undefined;
}

export const INTERNAL_ERROR = new ApiError(500, 'Something went wrong.');

export function sendError(reply: FastifyReply, error: ApiError): FastifyReply {
  return reply.status(error.status).send(encodeError(error));
}
