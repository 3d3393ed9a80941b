import type { Action } from './action.ts';
import { deleteBolt, renameBolt } from './bolts.ts';
import { purgeEverything, setCacheMode } from './cache.ts';
import {
  orderCertificate,
  importCertificate,
  linkCertificate,
  unlinkCertificate,
  completeDnsChallenge,
  renewCertificate,
  setAutoRenewal,
  reprocessCertificate,
  deleteCertificate,
} from './certificates.ts';
import {
  connectDatabase,
  createDatabase,
  deleteDatabase,
  disconnectDatabase,
  importDatabase,
  renameDatabase,
  resetDatabasePassword,
} from './databases.ts';
import { deployNow, deployRef, deployUpload, rollBack, rollBackTo } from './deployments.ts';
import { addDomain, deleteDomain } from './domains.ts';
import {
  disconnectGit,
  editGit,
  forgetHostKey,
  refreshDeploymentUrl,
  replaceDeployKey,
  testGit,
} from './git.ts';
import { deleteRedirect, forceHttps, forceHttpsTo, redirectToDomain } from './redirects.ts';
import {
  createCronjob,
  editCronjob,
  enableCronjob,
  disableCronjob,
  runCronjob,
  deleteCronjob,
} from './cronjobs.ts';
import { setVariable, unsetVariable } from './variables.ts';
import {
  setSshAccess,
  resetSshPassword,
  addUserKey,
  addSiteKey,
  deleteKey,
  grantAccess,
  revokeAccess,
} from './ssh.ts';
import { cancelJob, retryJob } from './jobs.ts';
import {
  createSite,
  deleteSite,
  refreshApiKey,
  renameSite,
  setSiteState,
  setTimeZone,
} from './sites.ts';
import { createToken, revokeToken } from './tokens.ts';
import { createCustomer, createStaffUser } from './users.ts';
import { installWordpress, showWordpressPassword } from './wordpress.ts';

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
  setCacheMode,
  purgeEverything,
  addDomain,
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
  connectDatabase,
  disconnectDatabase,
  cancelJob,
  retryJob,
  createToken,
  revokeToken,
  createCustomer,
  createStaffUser,
];
