import { randomUUID } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { MailQueue } from '../../../src/agent/mail/queue.ts';
import { MAIL_LIMITS } from '../../../src/core/rules/site-mail.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';

const mail = (siteId, subject, content = '') => ({
  key: randomUUID(),
  siteId,
  at: new Date().toISOString(),
  recipients: [],
  subject,
  isHeld: false,
  content,
});

function newQueue() {
  const folder = scratchFolder();
  onTestFinished(() => removeFolder(folder));
  return { folder, queue: new MailQueue(folder) };
}

it("gives each site's oldest until it is acknowledged, and steps over a damaged file", async () => {
  const { folder, queue: before } = newQueue();
  for (const [siteId, subject] of [
    [1, 'a'],
    [1, 'damaged'],
    [1, 'c'],
    [2, 'd'],
    [3, 'e'],
  ])
    await before.add(mail(siteId, subject));
  writeFileSync(join(folder, readdirSync(folder).sort()[1]), '{');

  const queue = new MailQueue(folder);
  await queue.load();
  const pull = (given = []) =>
    queue.pull({ acknowledged: given.map(({ key }) => key), except: [3] });
  const first = await pull();
  expect(first).toMatchObject([{ subject: 'a' }, { subject: 'd' }]);
  expect(await pull()).toEqual(first);
  expect([...(await pull(first)), ...(await pull(first))]).toMatchObject([{ subject: 'c' }]);
});

it('is full for one site alone', async () => {
  const { queue } = newQueue();
  await queue.add(mail(1, 'large', 'A'.repeat(MAIL_LIMITS.storedBytes)));
  expect([queue.isFull(1), queue.isFull(2)]).toEqual([true, false]);
});
