import { grantBucket } from '../../src/core/actions/allocation.ts';
import {
  BILLING_ACCOUNT_ACTIONS,
  INVOICE_ACTIONS,
  runBillingNow,
} from '../../src/core/actions/invoices.ts';
import { createPlan, PLAN_ACTIONS, planSubject } from '../../src/core/actions/plans.ts';
import { setContract } from '../../src/core/actions/subscriptions.ts';
import { customerSubject } from '../../src/core/actions/users.ts';
import { invoicesApi } from '../../src/core/api/invoices.ts';
import { plansApi } from '../../src/core/api/plans.ts';
import { invoicesView } from '../../src/core/views/invoices.ts';
import { catalogueView } from '../../src/core/views/plans.ts';
import { confirmedByYes } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  listCommand({
    name: 'staff invoices list',
    operation: invoicesApi.list,
    view: invoicesView,
    within: [customerSubject],
    defaultLimit: 100,
  }),
  ...[...INVOICE_ACTIONS, runBillingNow, setContract, grantBucket, createPlan].map(confirmedByYes),
  updateCommand(invoicesApi.updateAccount.summary, BILLING_ACCOUNT_ACTIONS),
  listCommand({ name: 'staff plans list', operation: plansApi.list, view: catalogueView }),
  showCommand('staff plans show', planSubject, catalogueView),
  updateCommand(plansApi.update.summary, PLAN_ACTIONS),
];
