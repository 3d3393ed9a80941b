import { ACCOUNT_ACTIONS, editDetails, revokeSession } from './account.ts';
import type { Action } from './action.ts';
import { acknowledgeAlert } from './alerts.ts';
import { allocate, grantBucket } from './allocation.ts';
import { createBackup, restoreBackup } from './backups.ts';
import { BLOCK_ACTIONS } from './blocks.ts';
import {
  deleteBolt,
  eraseBolt,
  keepBolt,
  renameBolt,
  restoreBolt,
  scheduleDeletion,
} from './bolts.ts';
import {
  endDevMode,
  purgeEverything,
  purgePages,
  purgeTags,
  setCacheMode,
  startDevMode,
} from './cache.ts';
import { deleteOrder, fulfilOrder, orderAcd, resumeOrder, setCloudflareLock } from './cdn.ts';
import {
  completeDnsChallenge,
  deleteCertificate,
  importCertificate,
  importForAnyDomain,
  linkCertificate,
  orderCertificate,
  renewCertificate,
  reprocessCertificate,
  setAutoRenewal,
  unlinkCertificate,
} from './certificates.ts';
import { cleanupActions } from './cleanups.ts';
import { undoCopy } from './copies.ts';
import {
  createCronjob,
  deleteCronjob,
  disableCronjob,
  editCronjob,
  enableCronjob,
  runCronjob,
} from './cronjobs.ts';
import {
  connectDatabase,
  createDatabase,
  deleteDatabase,
  deleteDatabaseWithoutBackup,
  disconnectDatabase,
  importDatabase,
  renameDatabase,
  resetDatabasePassword,
} from './databases.ts';
import { deployNow, deployRef, deployUpload, rollBack, rollBackTo } from './deployments.ts';
import { addDomain, deleteDomain } from './domains.ts';
import { FIREWALL_ACTIONS } from './firewall.ts';
import {
  disconnectGit,
  editGit,
  forgetHostKey,
  refreshDeploymentUrl,
  replaceDeployKey,
  testGit,
} from './git.ts';
import { GOING_LIVE_ACTIONS } from './going-live.ts';
import {
  BILLING_ACCOUNT_ACTIONS,
  INVOICE_ACTIONS,
  runBillingNow,
  withdrawOrder,
} from './invoices.ts';
import { cancelJob, retryJob } from './jobs.ts';
import { LOCKDOWN_ACTIONS } from './lockdowns.ts';
import { detectionActions, scannerActions } from './malware.ts';
import { acceptInvitation, declineInvitation, inviteMember, MEMBER_ACTIONS } from './members.ts';
import { importSite } from './moving.ts';
import {
  disableExtensions,
  enableExtensions,
  reloadSite,
  resetOpcache,
  setErrorLog,
  setPhpMemory,
  setPhpVersion,
  setPhpWorkers,
  setUploadLimit,
} from './php.ts';
import { createPlan, PLAN_ACTIONS } from './plans.ts';
import { makePrimary } from './primary-domain.ts';
import { PROTECTION_ACTIONS } from './protections.ts';
import { rebuildConfig } from './rebuild.ts';
import { deleteRedirect, forceHttps, forceHttpsTo, redirectToDomain } from './redirects.ts';
import { endForward, moveBolt } from './relocation.ts';
import { SECURITY_ADDON_ACTIONS } from './security.ts';
import { SERVER_ACTIONS } from './servers.ts';
import { addAddon, ADDON_ACTIONS, SITE_ADMIN_ACTIONS } from './site-admin.ts';
import { sendKeptMail, sendTestMail } from './site-mail.ts';
import {
  createSite,
  deleteSite,
  deleteSiteWithoutBackup,
  refreshApiKey,
  renameSite,
  setSiteState,
  setTimeZone,
} from './sites.ts';
import {
  addSiteKey,
  addUserKey,
  deleteKey,
  grantAccess,
  resetSshPassword,
  revokeAccess,
  setSshAccess,
} from './ssh.ts';
import { SUBSCRIPTION_ACTIONS } from './subscriptions.ts';
import { SUPPORT_ACTIONS } from './support-access.ts';
import { createToken, revokeToken } from './tokens.ts';
import { requestTransfer, TRANSFER_ENDINGS, transferAtOnce } from './transfers.ts';
import { createCustomer, createStaffUser, CUSTOMER_ACTIONS, STAFF_USER_ACTIONS } from './users.ts';
import { setVariable, unsetVariable } from './variables.ts';
import { VULNERABILITY_ACTIONS } from './vulnerabilities.ts';
import { installWordpress, optimizeWordpress, showWordpressPassword } from './wordpress.ts';

/** The parity test runs each of these through the CLI, the TUI and the web. */
export const allActions: readonly Action[] = [
  renameBolt,
  deleteBolt,
  createSite,
  renameSite,
  setSiteState,
  deleteSite,
  installWordpress,
  showWordpressPassword,
  ...GOING_LIVE_ACTIONS,
  ...SECURITY_ADDON_ACTIONS,
  ...PROTECTION_ACTIONS,
  sendTestMail,
  sendKeptMail,
  ...FIREWALL_ACTIONS,
  setCacheMode,
  purgeEverything,
  purgeTags,
  purgePages,
  startDevMode,
  endDevMode,
  optimizeWordpress,
  setPhpVersion,
  setPhpMemory,
  setUploadLimit,
  setErrorLog,
  enableExtensions,
  disableExtensions,
  setPhpWorkers,
  resetOpcache,
  reloadSite,
  importSite,
  addDomain,
  makePrimary,
  deleteDomain,
  orderCertificate,
  importCertificate,
  linkCertificate,
  unlinkCertificate,
  completeDnsChallenge,
  renewCertificate,
  setAutoRenewal,
  reprocessCertificate,
  deleteCertificate,
  forceHttps,
  forceHttpsTo,
  redirectToDomain,
  deleteRedirect,
  setTimeZone,
  refreshApiKey,
  createCronjob,
  editCronjob,
  enableCronjob,
  disableCronjob,
  runCronjob,
  deleteCronjob,
  setVariable,
  unsetVariable,
  setSshAccess,
  resetSshPassword,
  addUserKey,
  addSiteKey,
  deleteKey,
  grantAccess,
  revokeAccess,
  editGit,
  testGit,
  replaceDeployKey,
  refreshDeploymentUrl,
  forgetHostKey,
  disconnectGit,
  deployNow,
  deployRef,
  deployUpload,
  rollBack,
  rollBackTo,
  createDatabase,
  renameDatabase,
  resetDatabasePassword,
  importDatabase,
  deleteDatabase,
  deleteDatabaseWithoutBackup,
  deleteSiteWithoutBackup,
  createBackup,
  restoreBackup,
  ...Object.values({ ...scannerActions, ...detectionActions, ...cleanupActions }),
  undoCopy,
  connectDatabase,
  disconnectDatabase,
  scheduleDeletion,
  keepBolt,
  restoreBolt,
  eraseBolt,
  ...ACCOUNT_ACTIONS,
  editDetails,
  revokeSession,
  inviteMember,
  ...MEMBER_ACTIONS,
  acceptInvitation,
  declineInvitation,
  requestTransfer,
  transferAtOnce,
  ...TRANSFER_ENDINGS,
  ...CUSTOMER_ACTIONS,
  ...STAFF_USER_ACTIONS,
  ...LOCKDOWN_ACTIONS,
  ...BLOCK_ACTIONS,
  ...SERVER_ACTIONS,
  moveBolt,
  endForward,
  ...SUPPORT_ACTIONS,
  ...SITE_ADMIN_ACTIONS,
  addAddon,
  ...ADDON_ACTIONS,
  ...VULNERABILITY_ACTIONS,
  acknowledgeAlert,
  rebuildConfig,
  importForAnyDomain,
  resumeOrder,
  deleteOrder,
  fulfilOrder,
  orderAcd,
  setCloudflareLock,
  ...SUBSCRIPTION_ACTIONS,
  withdrawOrder,
  ...INVOICE_ACTIONS,
  ...BILLING_ACCOUNT_ACTIONS,
  runBillingNow,
  allocate,
  grantBucket,
  createPlan,
  ...PLAN_ACTIONS,
  cancelJob,
  retryJob,
  createToken,
  revokeToken,
  createCustomer,
  createStaffUser,
];
