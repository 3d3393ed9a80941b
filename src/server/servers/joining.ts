import { createPublicKey } from 'node:crypto';
import { NO_CERTIFICATE } from '../../core/actions/servers.ts';
import { ApiError, conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import {
  type Enrolment,
  type Invitation,
  JOIN_TOKEN_HOURS,
  serversApi,
} from '../../core/api/servers.ts';
import { formatDateTime, HOUR } from '../../core/rules/dates.ts';
import { limitFailures } from '../auth/rate-limit.ts';
import { authorityOf } from '../certificates/authority.ts';
import type { RowOf } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { type Services, timestamp } from '../services.ts';
import { apiUrl } from '../sites/identity.ts';
import { machineCertificate } from './credentials.ts';
import { checkServer } from './monitor.ts';
import { getServer, type ServerRecord } from './queries.ts';

type Joining = ParsedInputOf<typeof serversApi.join>;

const NEW_TOKEN = 'Make a new one with `panel staff servers token`.';

/** Ends the server's tokens that are still unused. */
async function endTokens(services: Services, serverId: number): Promise<void> {
  await services.db
    .updateTable('join_tokens')
    .set({ expires_at: timestamp(services) })
    .where('server_id', '=', serverId)
    .where('expires_at', '>', timestamp(services))
    .execute();
}

export async function issueJoinToken(services: Services, serverId: number): Promise<Invitation> {
  const joinToken = randomToken('bpj');
  const joinExpiresAt = timestamp(services, JOIN_TOKEN_HOURS * HOUR);
  await endTokens(services, serverId);
  await services.db
    .insertInto('join_tokens')
    .values({
      server_id: serverId,
      token_hash: tokenHash(joinToken),
      expires_at: joinExpiresAt,
      created_at: timestamp(services),
    })
    .execute();
  const joinCommand = `panel install --url ${apiUrl(services.settings)} --join ${joinToken}`;
  return { joinToken, joinExpiresAt, joinCommand };
}

async function openToken(services: Services, token: string): Promise<RowOf<'join_tokens'>> {
  const tokens = services.db.selectFrom('join_tokens').selectAll();
  const found = await tokens.where('token_hash', '=', tokenHash(token)).executeTakeFirst();
  if (!found) throw invalid({ token: `This panel has made no such join token. ${NEW_TOKEN}` });
  if (found.used_at) throw usedError(found.used_at);
  if (found.expires_at > timestamp(services)) return found;
  throw invalid({
    token: `This join token expired or was replaced at ${formatDateTime(found.expires_at)} UTC. ${NEW_TOKEN}`,
  });
}

function usedError(at: string): ApiError {
  return invalid({
    token: `This join token was used at ${formatDateTime(at)} UTC, and works once. ${NEW_TOKEN}`,
  });
}

/** In the form that is later compared with what the machine presents. */
function checkedKey(text: string): string {
  try {
    const key = createPublicKey(text);
    if (key.asymmetricKeyDetails?.namedCurve === 'prime256v1')
      return key.export({ type: 'spki', format: 'pem' }).toString();
  } catch {
    // The message below says it.
  }
  throw invalid({ publicKey: 'The public key must be a P-256 key as PEM.' });
}

/** Two servers' ids in one data folder would mix up their sites. */
function refuseOthersFolder(
  { formerServerId, formerAuthority }: Joining,
  server: ServerRecord,
  authority: string,
): void {
  const fix = 'Use an empty data folder.';
  if (formerAuthority !== undefined && formerAuthority.trim() !== authority.trim())
    throw conflict(`This data folder has joined another panel. ${fix}`);
  if (formerServerId !== undefined && formerServerId !== server.id)
    throw conflict(
      `This data folder belongs to server ${formerServerId}, and the token to ${server.hostname}. ${fix}`,
    );
}

/** Trades a token for a certificate. A machine that was this server before is refused from now on. */
export async function joinServer(call: Call<'anyone'>, input: Joining): Promise<Enrolment> {
  const limit = {
    name: `join ${call.http.ip}`,
    allowed: 20,
    counted: 'join tokens have been refused',
  };
  const token = await limitFailures(call, [limit], () => openToken(call, input.token));
  const server = await getServer(call.db, token.server_id);
  const { certificate: authority } = await authorityOf(call, 'machines');
  refuseOthersFolder(input, server, authority);
  const key = checkedKey(input.publicKey);
  const { certificate, expiresAt } = await machineCertificate(call, server.id, key);
  await call.db.transaction().execute(async (db) => {
    const used_at = timestamp(call);
    const unused = db
      .updateTable('join_tokens')
      .where('id', '=', token.id)
      .where('used_at', 'is', null);
    if (!(await unused.set({ used_at }).returning('id').executeTakeFirst()))
      throw usedError(used_at);
    const enrolment = {
      agent_address: input.address,
      agent_port: input.port,
      agent_key: key,
      certificate_expires_at: expiresAt,
      revoked_at: null,
    };
    await db.updateTable('servers').set(enrolment).where('id', '=', server.id).execute();
  });
  call.log.info('A machine has joined', { server: server.hostname, address: input.address });
  return { serverId: server.id, hostname: server.hostname, certificate, authority };
}

export async function revokeServer(services: Services, id: number): Promise<void> {
  if (!(await getServer(services.db, id)).agent_key) throw conflict(NO_CERTIFICATE);
  await endTokens(services, id);
  const revoked = {
    agent_key: null,
    certificate_expires_at: null,
    revoked_at: timestamp(services),
  };
  await services.db.updateTable('servers').set(revoked).where('id', '=', id).execute();
  await checkServer(services, id);
}
