import { phpApi, WORKER_MEMBERS } from '../api/php.ts';
import { sitesApi, type Site } from '../api/sites.ts';
import {
  LARGEST_UPLOAD,
  LEGACY_PHP,
  memoryOptions,
  phpWorkers,
  type PhpWorkers,
} from '../rules/php.ts';
import { countOf } from '../rules/text.ts';
import { action } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

const onSite = { subject: siteSubject, fields: [], example: {}, blocked: whyDeleted };
const setting = {
  ...onSite,
  operation: sitesApi.update,
  edits: true,
  command: { name: 'php set' },
} as const;

function whyFixed(site: Site): string | undefined {
  return whyDeleted(site) ?? (site.isLegacy ? LEGACY_PHP : undefined);
}

function versionHint(label: string): string {
  if (label.includes('Unsupported')) return 'Legacy: it gets no more security fixes.';
  return label.includes('Upcoming')
    ? 'Beta: it is not released yet.'
    : `${label} gets security fixes.`;
}

export const setPhpVersion = action({
  ...setting,
  id: 'php.setVersion',
  label: 'Change PHP version',
  fields: [{ name: 'phpVersion', flag: 'version', label: 'PHP version', kind: 'text' }],
  choicesFor: (site) =>
    Object.entries(site.phpVersions).map(([value, label]) => ({
      value,
      label,
      hint: versionHint(label),
    })),
  example: { phpVersion: '8.3' },
  confirm: ({ title }) => ({
    question: `Code that was written for another version may stop working. The enabled extensions stay. Change the PHP version of ${title}?`,
  }),
  success: (site) => `${site.title} runs PHP ${site.phpVersion}.`,
});

export const setPhpMemory = action({
  ...setting,
  id: 'php.setMemory',
  label: 'Change PHP memory',
  fields: [
    { name: 'phpMemoryLimit', flag: 'memory', label: 'Memory limit', hint: 'In MB', kind: 'text' },
  ],
  choicesFor: (site) =>
    memoryOptions(site).map((size) => ({
      value: `${size}`,
      label: `${size} MB`,
      ...(size > site.phpMemoryOfPlan && {
        staffOnly: true,
        shownDisabled: true,
        hint: 'Beyond the plan.',
      }),
    })),
  example: { phpMemoryLimit: '128' },
  success: (site) => `PHP may use ${site.phpMemoryLimit} MB for each request.`,
});

export const setUploadLimit = action({
  ...setting,
  id: 'php.setUploadLimit',
  label: 'Change upload size',
  fields: [
    {
      name: 'phpUploadLimit',
      flag: 'upload-size',
      label: 'Largest upload',
      hint: `In MB, up to ${LARGEST_UPLOAD}`,
      kind: 'text',
    },
  ],
  example: { phpUploadLimit: '256' },
  success: (site) => `Uploads may be ${site.phpUploadLimit} MB.`,
});

export const setErrorLog = action({
  ...setting,
  id: 'php.setErrorLog',
  label: 'Change error log',
  only: 'staff',
  fields: [
    {
      name: 'separatePhpErrorLog',
      flag: 'separate-error-log',
      label: "Keep the web's errors apart from the command line's",
      kind: 'switch',
    },
  ],
  example: { separatePhpErrorLog: false },
  blocked: whyFixed,
  success: (site) =>
    `PHP's errors go to logs/${site.separatePhpErrorLog ? 'php-error' : 'error'}.log.`,
});

const NAMES = {
  flag: 'names',
  label: 'Extensions',
  hint: 'Names with commas between, or all, which leaves out ast, grpc, ioncube and ftp',
  kind: 'text',
} as const;
const switching = {
  ...onSite,
  operation: sitesApi.update,
  success: (site: Site) =>
    `${site.title} has ${countOf(site.phpExtensions.length, 'extension')} enabled.`,
};

export const enableExtensions = action({
  ...switching,
  id: 'php.enableExtensions',
  label: 'Enable extensions',
  fields: [{ ...NAMES, name: 'enableExtensions' }],
  command: { name: 'php extensions enable', arguments: ['enableExtensions'] },
  example: { enableExtensions: 'intl' },
});

export const disableExtensions = action({
  ...switching,
  id: 'php.disableExtensions',
  label: 'Disable extensions',
  fields: [{ ...NAMES, name: 'disableExtensions' }],
  command: { name: 'php extensions disable', arguments: ['disableExtensions'] },
  example: { disableExtensions: 'intl' },
});

export const WORKER_LABELS: Record<keyof PhpWorkers, string> = {
  max: 'Max',
  maxSystem: 'System',
  maxIdle: 'Idle',
  maxCron: 'Cron',
  nice: 'Nice',
  maxRequests: 'Max requests',
};

export const setPhpWorkers = action({
  ...onSite,
  id: 'php.setWorkers',
  label: 'Change PHP workers',
  only: 'staff',
  operation: phpApi.workers,
  edits: true,
  present: (site) =>
    Object.fromEntries(
      Object.entries(WORKER_MEMBERS).map(([member, name]) => [member, site.phpWorkers[name]]),
    ),
  fields: Object.entries(WORKER_MEMBERS).map(([member, name]) => ({
    name: member as keyof typeof WORKER_MEMBERS,
    flag: WORKER_LABELS[name].toLowerCase().replace(' ', '-'),
    label: WORKER_LABELS[name],
    hint: `${phpWorkers.shape[name].description}. Usually ${phpWorkers.parse({})[name]}`,
    kind: 'text',
  })),
  command: { name: 'php workers' },
  example: { phpMaxWorkers: '16' },
  blocked: whyFixed,
  success: (site) => `${site.title} runs up to ${countOf(site.phpWorkers.max, 'request')} at once.`,
});

export const resetOpcache = action({
  ...onSite,
  id: 'php.resetOpcache',
  label: 'Reset opcache',
  operation: phpApi.resetOpcache,
  command: { name: 'php reset-opcache' },
  success: (_nothing, site) => `The opcache of ${site.title} is empty.`,
});

export const reloadSite = action({
  ...onSite,
  id: 'php.reload',
  label: 'Reload',
  operation: phpApi.reload,
  fixed: { 'sync-crons-ssh': true },
  command: { name: 'php reload' },
  success: (_nothing, site) => `${site.title} has been reloaded.`,
});
