// Fetched as one piece.
export { BackupPage, BoltBackups, SiteBackups } from './Backups.tsx';
export { CopyWizard } from './CopyWizard.tsx';
export { SiteCopies } from './SiteCopies.tsx';
