// Fetched as one piece.
export { BoltDashboard } from './BoltDashboard.tsx';
export { BoltList, BoltSites } from './BoltLists.tsx';
export { BoltSettings } from './BoltSettings.tsx';
export { BoltWizard } from './BoltWizard.tsx';
