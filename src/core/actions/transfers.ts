import { TRANSFER_HOURS, transfersApi, type Transfer } from '../api/transfers.ts';
import { listAll } from '../client/paging.ts';
import { transferCostText } from '../rules/accounts.ts';
import { capitalize } from '../rules/text.ts';
import { action, type Action, type Subject } from './action.ts';
import { whyBoltDeleted } from '../rules/bolt-deletion.ts';
import { withIdOrBoltName } from './find.ts';
import { boltSubject } from './subjects.ts';

const transferSubject: Subject<Transfer> = {
  noun: 'transfer',
  key: 'transferId',
  idOf: (transfer) => transfer.id,
  nameOf: (transfer) => transfer.boltName,
  describe: ({ boltName, status }) => `${boltName} (${status})`,
  isInUse: ({ status }) => status === 'pending',
  find: async (client, reference) =>
    withIdOrBoltName(await listAll(client, transfersApi.list, {}), reference),
};

const toUser = {
  subject: boltSubject,
  fields: [{ name: 'email', flag: 'to', label: "The new owner's email address", kind: 'text' }],
  example: { email: 'client@example.com' },
  blocked: whyBoltDeleted,
} as const;

export const requestTransfer = action({
  ...toUser,
  id: 'transfers.request',
  label: 'Transfer ownership',
  operation: transfersApi.request,
  command: { name: 'bolts transfer request', arguments: ['boltId'] },
  preview: () => 'Once they accept, you and the users of the Bolt lose access to it.',
  success: ({ toEmail, boltName }) =>
    `${toEmail} has ${TRANSFER_HOURS} hours to accept ${boltName}.`,
});

export const transferAtOnce = action({
  ...toUser,
  id: 'transfers.instant',
  label: 'Transfer at once',
  only: 'admin',
  operation: transfersApi.instant,
  command: { name: 'staff transfer', arguments: ['boltId'] },
  confirm: ({ name, customerName }) => ({
    question: `${customerName} loses ${name} now, without being asked. Go on?`,
  }),
  success: ({ toEmail, boltName }) => `${boltName} now belongs to ${toEmail}.`,
});

function ending(
  word: 'accept' | 'decline' | 'cancel',
): Pick<Action<Transfer>, 'id' | 'label' | 'subject' | 'command' | 'also' | 'offered' | 'blocked'> {
  const isMine = ({ token }: Transfer): boolean => (token === undefined) === (word === 'cancel');
  return {
    id: `transfers.${word}`,
    label: `${capitalize(word)} transfer`,
    subject: transferSubject,
    command: { name: `bolts transfer ${word}`, arguments: ['transferId'] },
    also: ({ boltId, token }) => ({ boltId, token }),
    offered: (transfer) => transfer.status === 'pending' && isMine(transfer),
    blocked: (transfer) =>
      isMine(transfer)
        ? undefined
        : `Only its ${word === 'cancel' ? 'sender' : 'recipient'} can ${word} a transfer.`,
  };
}

const bare = { fields: [], example: {} };

export const acceptTransfer = action({
  ...ending('accept'),
  ...bare,
  operation: transfersApi.accept,
  confirm: ({ boltName, cost }) => ({
    question: `${boltName} becomes yours. ${transferCostText(cost)}`,
  }),
  success: ({ boltName }) => `${boltName} is yours.`,
});

export const declineTransfer = action({
  ...ending('decline'),
  ...bare,
  operation: transfersApi.decline,
  success: ({ boltName }) => `You have declined ${boltName}.`,
});

export const cancelTransfer = action({
  ...ending('cancel'),
  ...bare,
  operation: transfersApi.cancel,
  success: ({ boltName }) => `The transfer of ${boltName} has been cancelled.`,
});

export const TRANSFER_ENDINGS = [acceptTransfer, declineTransfer, cancelTransfer];
