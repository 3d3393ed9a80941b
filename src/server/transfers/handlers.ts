import { beingDeleted, conflict, forbidden, invalid, notFound } from '../../core/api/errors.ts';
import { TRANSFER_HOURS, transfersApi, type Transfer } from '../../core/api/transfers.ts';
import { AFTER_TRANSFER, transferCostText } from '../../core/rules/accounts.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { countAttempt } from '../auth/rate-limit.ts';
import { cancelTransfers, withCalledBolt } from '../bolts/archive.ts';
import { ownershipLease, refuseBeyondFreeLimit } from '../bolts/free-limit.ts';
import { contentsLease, getBolt, type BoltRecord } from '../bolts/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import { withLease } from '../db/leases.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { RowOf } from '../db/schema.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { refuseIfLocked } from '../lockdowns/locked.ts';
import { linkTo, mailTo, ownerAddress } from '../mail/outbox.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import { findUserByEmail } from '../users/accounts.ts';
import { costToRecipient } from './cost.ts';
import { handOver } from './hand-over.ts';
import { getTransfer, selectTransfers, type TransferRecord } from './queries.ts';

type Ending = Exclude<RowOf<'transfers'>['status'], 'pending'>;

function transferStatus(
  services: Services,
  { status, expires_at }: TransferRecord,
): Transfer['status'] {
  return status === 'pending' && expires_at <= timestamp(services) ? 'expired' : status;
}

async function present(call: Call<'caller'>, row: TransferRecord): Promise<Transfer> {
  const { caller, secrets } = call;
  const bolt = await getBolt(call.db, row.bolt_id);
  const isRecipient = caller.kind === 'person' && caller.actor.id === row.to_user_id;
  const status = transferStatus(call, row);
  return {
    id: row.id,
    status,
    boltId: bolt.id,
    boltName: bolt.name,
    planName: planOf(bolt).name,
    siteCount: Number(bolt.site_count),
    cost: isRecipient && status === 'pending' ? await costToRecipient(call, row) : null,
    fromEmail: row.from_email,
    toEmail: row.to_email,
    token: isRecipient ? secrets.open(row.token) : undefined,
    createdAt: row.created_at,
    expiresAt: row.expires_at,
  };
}

function refuseUnlessPending(services: Services, row: TransferRecord): void {
  const status = transferStatus(services, row);
  if (status !== 'pending')
    throw conflict(
      status === 'expired' ? 'This transfer has expired.' : `This transfer has been ${status}.`,
    );
}

/** The update is the check, so of two endings at once only one succeeds. */
async function end(services: Services, row: TransferRecord, status: Ending): Promise<void> {
  const { db } = services;
  const open = db
    .updateTable('transfers')
    .set({ status })
    .where('id', '=', row.id)
    .where('status', '=', 'pending')
    .where('expires_at', '>', timestamp(services));
  if (!(await open.returning('id').executeTakeFirst()))
    return refuseUnlessPending(services, await getTransfer(db, row.id));
  const subject = `The transfer of ${(await getBolt(db, row.bolt_id)).name} has been ${status}`;
  for (const email of [row.from_email, row.to_email])
    await mailTo(services, email, {
      subject,
      paragraphs: [
        `It was from ${row.from_email} to ${row.to_email}.`,
        ...(status === 'accepted' ? [AFTER_TRANSFER] : []),
      ],
    });
}

async function begin(
  call: Call<'caller'>,
  bolt: BoltRecord,
  email: string,
): Promise<TransferRecord> {
  const {
    db,
    settings: { brandName },
  } = call;
  if (bolt.deleted_at !== null) throw conflict(beingDeleted('Bolt'));
  const recipient = await findUserByEmail(db, email);
  if (!recipient)
    throw invalid({
      email: `The email address is not known by ${brandName}. Please enter the email address of a ${brandName} user.`,
    });
  if (recipient.customer_id === bolt.customer_id)
    throw invalid({
      email: 'You must enter a different email address than your own to transfer to.',
    });
  const token = randomToken('bpx');
  const { id } = await db
    .insertInto('transfers')
    .values({
      bolt_id: bolt.id,
      from_customer_id: bolt.customer_id,
      from_email: await ownerAddress(call, bolt.customer_id),
      to_user_id: recipient.id,
      token: call.secrets.seal(token),
      hash: tokenHash(token),
      status: 'pending',
      created_at: timestamp(call),
      expires_at: timestamp(call, TRANSFER_HOURS * HOUR),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return getTransfer(db, id);
}

async function offered(
  call: Call<'account'>,
  { boltId, token }: { boltId: number; token: string },
): Promise<TransferRecord> {
  const row = await selectTransfers(call.db)
    .where('hash', '=', tokenHash(token))
    .where('bolt_id', '=', boltId)
    .executeTakeFirst();
  if (!row) throw notFound('Transfer');
  if (row.to_user_id !== call.caller.actor.id)
    throw forbidden(
      'This transfer is for another user. Sign in with the address that it was mailed to.',
    );
  refuseUnlessPending(call, row);
  await refuseIfLocked(call.db, row.from_customer_id);
  return row;
}

async function complete(services: Services, row: TransferRecord): Promise<number[]> {
  await end(services, row, 'accepted');
  return handOver(services, await getBolt(services.db, row.bolt_id), row.to_customer_id);
}

async function shown(call: Call<'caller'>, { id }: { id: number }): Promise<Transfer> {
  return present(call, await getTransfer(call.db, id));
}

export const transferHandlers: Handlers<typeof transfersApi> = {
  list(input, call) {
    const { id, customer_id } = call.caller.actsAs;
    const query = selectTransfers(call.db)
      .where(({ eb, or }) =>
        or([eb('to_user_id', '=', id), eb('from_customer_id', '=', customer_id)]),
      )
      .where(contains(input.q, 'bolts.name_key'));
    return pageOf(query, input, (rows) => Promise.all(rows.map((row) => present(call, row))));
  },

  async status({ boltId }, call) {
    const last = await selectTransfers(call.db).where('bolt_id', '=', boltId).executeTakeFirst();
    return last ? present(call, last) : null;
  },

  request: ({ boltId, email }, call) =>
    withCalledBolt(call, async (bolt) => {
      const last = await selectTransfers(call.db).where('bolt_id', '=', boltId).executeTakeFirst();
      if (last && transferStatus(call, last) === 'pending')
        throw conflict(`A transfer to ${last.to_email} is pending. Cancel that first.`);
      // The refusals say who has an account, so they are counted too.
      await countAttempt(call, {
        name: `transfers of customer ${call.target.customer_id}`,
        allowed: 30,
        window: HOUR,
        counted: 'transfers have been asked for',
      });
      const row = await begin(call, bolt, email);
      await mailTo(call, email, {
        subject: `${row.from_email} wants to hand ${bolt.name} over to you`,
        paragraphs: [
          transferCostText(await costToRecipient(call, row)),
          `Accept or decline within ${TRANSFER_HOURS} hours:`,
          linkTo(call, `${webPaths.transfer(boltId)}?token=${call.secrets.open(row.token)}`),
        ],
      });
      return present(call, row);
    }),

  async cancel({ boltId, transferId }, call) {
    const row = await getTransfer(call.db, transferId);
    if (row.bolt_id !== boltId) throw notFound('Transfer');
    await end(call, row, 'cancelled');
    return shown(call, row);
  },

  validate: async (input, call) => present(call, await offered(call, input)),

  async decline(input, call) {
    const row = await offered(call, input);
    await end(call, row, 'declined');
    return shown(call, row);
  },

  accept: (input, call) =>
    withLease(call, ownershipLease(call.caller.actor.customer_id), () =>
      withLease(call, contentsLease(input.boltId), async () => {
        const row = await offered(call, input);
        await refuseBeyondFreeLimit(
          call,
          row.to_customer_id,
          (await getBolt(call.db, row.bolt_id)).plan,
        );
        call.meta.pending = await changeForGood(call, (db) => complete({ ...call, db }, row));
        return shown(call, row);
      }),
    ),

  instant: ({ boltId, email }, call) =>
    withLease(call, contentsLease(boltId), async () => {
      let id = 0;
      call.meta.pending = await changeForGood(call, async (db) => {
        await cancelTransfers({ ...call, db }, boltId);
        const row = await begin({ ...call, db }, await getBolt(db, boltId), email);
        id = row.id;
        return complete({ ...call, db }, row);
      });
      return shown(call, { id });
    }),
};
