// Fetched as one piece.
export { BoltDashboard } from './BoltDashboard.tsx';
export { Archive, BoltList, BoltSites } from './BoltLists.tsx';
export { BoltSettings } from './BoltSettings.tsx';
export { BoltWizard } from './BoltWizard.tsx';
