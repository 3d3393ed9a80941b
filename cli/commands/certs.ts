import {
  certificateSubject,
  completeDnsChallenge,
  deleteCertificate,
  importCertificate,
  linkCertificate,
  orderCertificate,
  renewCertificate,
  reprocessCertificate,
  setAutoRenewal,
  unlinkCertificate,
} from '../../src/core/actions/certificates.ts';
import { recordFacts } from '../../src/core/actions/domains.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { certificatesApi } from '../../src/core/api/certificates.ts';
import { challengeRecords } from '../../src/core/rules/certificates.ts';
import { certificatesView } from '../../src/core/views/certificates.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  listCommand({
    name: 'certs list',
    operation: certificatesApi.list,
    view: certificatesView,
    within: [siteSubject],
  }),
  showCommand('certs show', certificateSubject, certificatesView, (row) =>
    recordFacts(challengeRecords(row)),
  ),
  actionCommand(orderCertificate, { confirmation: 'yes' }),
  actionCommand(completeDnsChallenge),
  actionCommand(importCertificate),
  actionCommand(linkCertificate),
  actionCommand(unlinkCertificate, { confirmation: 'yes' }),
  actionCommand(renewCertificate),
  updateCommand('Turn automatic renewal on or off', [setAutoRenewal]),
  actionCommand(deleteCertificate, { confirmation: 'yes' }),
  { ...actionCommand(reprocessCertificate), summary: certificatesApi.reprocess.summary },
];
