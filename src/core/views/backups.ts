import { backupSubject, restoreBackup } from '../actions/backups.ts';
import type { Backup, BackupKind } from '../api/backups.ts';
import { formatDate } from '../rules/dates.ts';
import { formatBytes } from '../rules/units.ts';
import { statusColumn } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

const KIND_WORDS: Record<BackupKind, string> = {
  nightly: 'nightly',
  manual: 'on demand',
  before_restore: 'before a restore',
  before_copy: 'before a copy',
  before_import: 'before an import',
  before_update: 'before an update',
  before_deletion: 'before a deletion',
  recovered: 'found in the repository',
};

const taken: Column<Backup> = { label: 'Taken (UTC)', text: backupSubject.nameOf };
const site: Column<Backup> = {
  label: 'Site',
  text: ({ siteTitle, siteExists }) => (siteExists ? siteTitle : `${siteTitle} (deleted)`),
};
const kind: Column<Backup> = {
  label: 'Kind',
  text: (backup) => KIND_WORDS[backup.kind] ?? backup.kind,
};
const size: Column<Backup> = {
  label: 'Size',
  text: (backup) => (backup.size === null ? NONE : formatBytes(backup.size)),
  dim: true,
};
const databases: Column<Backup> = {
  label: 'Databases',
  text: (backup) => backup.databases.map(({ name }) => name).join(', ') || NONE,
};
const kept: Column<Backup> = {
  label: 'Kept until',
  text: ({ expiresAt }) => formatDate(expiresAt),
  dim: true,
};
const note: Column<Backup> = {
  label: 'Note',
  text: (backup) => [backup.note, backup.problem].filter(Boolean).join('. ') || NONE,
};

export const backupsView: View<Backup> = {
  title: 'Backups',
  purpose: "Each holds a site's files and the databases that it uses. They outlast the site.",
  empty: 'No backups yet.',
  columns: [taken, site, kind, statusColumn, size, { ...kept, minor: true }],
  details: [taken, site, kind, statusColumn, size, databases, kept, note],
  actions: [restoreBackup],
};

export const siteBackupsView: View<Backup> = {
  ...backupsView,
  purpose: "Each holds this site's files and the databases that it uses.",
  columns: [taken, kind, statusColumn, size, databases, note],
};
