import { Busboy } from '@fastify/busboy';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { accountApi, LARGEST_PICTURE, type Profile } from '../../core/api/account.ts';
import { invalid, notFound } from '../../core/api/errors.ts';
import type { Call, Exchange, Handlers } from '../http/handler.ts';
import { randomToken } from '../secrets.ts';
import { timestamp } from '../services.ts';
import { boundedBody } from '../uploads.ts';
import { updateUser } from '../users/accounts.ts';
import { showProfile } from './profile.ts';

/** By how each begins. SVG is left out, since it can hold scripts. */
const FORMATS = [/^\x89PNG\r\n.{6}IHDR/s, /^\xff\xd8\xff/, /^GIF8[79]a/, /^RIFF.{4}WEBP/s];

function partOf(form: Buffer, type: string): Promise<Buffer> {
  return new Promise<Buffer>((resolve, reject) => {
    new Busboy({ headers: { 'content-type': type } })
      .on('file', (name, part) =>
        name === 'picture' ? resolve(buffer(part)) : part.on('error', reject).resume(),
      )
      .on('finish', () => resolve(Buffer.alloc(0)))
      .on('error', reject)
      .end(form);
  }).catch(() => Buffer.alloc(0));
}

async function receivePicture(http: Exchange): Promise<Buffer> {
  const type = http.headers['content-type'] ?? '';
  const body = await buffer(boundedBody(http, LARGEST_PICTURE));
  const picture = type.startsWith('multipart/') ? await partOf(body, type) : body;
  const start = picture.toString('latin1', 0, 16);
  if (!FORMATS.some((format) => format.test(start)))
    throw invalid({ picture: 'The file is not a PNG, JPEG, GIF or WebP picture.' });
  return picture;
}

/** Each picture has a new name that cannot be guessed, so its address needs no sign-in. */
async function replacePicture(call: Call<'account'>, picture?: Buffer): Promise<Profile> {
  const user_id = call.caller.actor.id;
  const name = randomToken('picture');
  await call.db.transaction().execute(async (db) => {
    await updateUser(db, user_id, { picture_key: picture ? name : null });
    await db.deleteFrom('pictures').where('user_id', '=', user_id).execute();
    if (picture)
      await db
        .insertInto('pictures')
        .values({ user_id, name, content: picture.toString('base64'), created_at: timestamp(call) })
        .execute();
  });
  return showProfile(call);
}

export const pictureHandlers: Pick<
  Handlers<typeof accountApi>,
  'setPicture' | 'removePicture' | 'picture'
> = {
  setPicture: async (_input, call) => replacePicture(call, await receivePicture(call.http)),
  removePicture: (_input, call) => replacePicture(call),
  async picture({ pictureKey }, { db }) {
    const row = await db
      .selectFrom('pictures')
      .select('content')
      .where('name', '=', pictureKey)
      .executeTakeFirst();
    if (!row) throw notFound('Picture');
    return { name: 'picture', bytes: Readable.from([Buffer.from(row.content, 'base64')]) };
  },
};
