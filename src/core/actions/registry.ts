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
import { addDomain, deleteDomain } from './domains.ts';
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
  cancelJob,
  retryJob,
  createToken,
  revokeToken,
  createCustomer,
  createStaffUser,
];
