import type { IncomingHttpHeaders } from 'node:http';
import { createHmac, timingSafeEqual } from 'node:crypto';
import { ApiError } from '../../core/api/errors.ts';
import { isObject, objectOf, type JsonObject } from '../../core/client/envelope.ts';
import { parseJson } from '../../core/client/transport.ts';
import { tokenHash } from '../secrets.ts';

const EVENT_HEADERS = ['x-gitea-event', 'x-github-event', 'x-gitlab-event', 'x-event-key'];
const PUSH_EVENTS = ['push', 'Push Hook', 'repo:push'];
const SIGNATURE_HEADERS = ['x-gitea-signature', 'x-hub-signature-256', 'x-hub-signature'];

function same(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(tokenHash(one)), Buffer.from(tokenHash(other)));
}

/** Gitea sends empty signatures when it has no secret, and GitHub an SHA-1 beside its SHA-256. */
export function signatureOf(
  headers: IncomingHttpHeaders,
  body: Buffer,
  secret: string,
): 'none' | 'right' | 'wrong' {
  const digest = SIGNATURE_HEADERS.map((name) =>
    String(headers[name] ?? '').replace(/^sha256=|^sha1=.*/, ''),
  ).find(Boolean);
  const [sent, expected] = digest
    ? [digest, createHmac('sha256', secret).update(body).digest('hex')]
    : [String(headers['x-gitlab-token'] ?? ''), secret];
  if (sent === '') return 'none';
  return same(sent, expected) ? 'right' : 'wrong';
}

/** GitHub's default is a form whose field `payload` holds the JSON. */
function payloadOf(body: Buffer): JsonObject {
  const text = body.toString();
  const payload = parseJson(
    text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text,
  );
  if (!isObject(payload)) throw new ApiError(400, "The push's payload is not a JSON object.");
  return payload;
}

/** The branches that got new commits. Deleted ones do not count. */
function pushedBranches({ ref, after, push }: JsonObject): unknown[] {
  const { changes } = objectOf(push);
  if (Array.isArray(changes))
    return changes
      .map((change) => objectOf(objectOf(change).new))
      .filter(({ type }) => type === 'branch')
      .map(({ name }) => name);
  const isDeleted = typeof after === 'string' && /^0+$/.test(after);
  return isDeleted || typeof ref !== 'string' ? [] : [/^refs\/heads\/(.*)/.exec(ref)?.[1]];
}

/** Why a delivery asks for no deploy. One that names neither an event nor a ref is a plain trigger. */
export function whyIgnored(
  headers: IncomingHttpHeaders,
  body: Buffer,
  branch: string,
): string | undefined {
  const event = EVENT_HEADERS.map((name) => headers[name]).find(Boolean);
  if (!event && !body.includes('refs/')) return undefined;
  if (event && !PUSH_EVENTS.includes(String(event))) return 'This is no push.';
  return pushedBranches(payloadOf(body)).includes(branch)
    ? undefined
    : `This is no push to ${branch}.`;
}
