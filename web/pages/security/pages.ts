export { CleanupQueue, DetectionPage, MalwareDetection } from './MalwareLists.tsx';
export { SiteSecurity } from './Overview.tsx';
export { MalwareScanPage, SiteMalware } from './SiteMalware.tsx';
