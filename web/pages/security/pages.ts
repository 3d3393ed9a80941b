export { BlockLists } from './BlockLists.tsx';
export { SecurityCheckout } from './Checkout.tsx';
export { SiteFirewall } from './Firewall.tsx';
export { CleanupQueue, DetectionPage, MalwareDetection } from './MalwareLists.tsx';
export { Modules } from './Modules.tsx';
export { SiteSecurity } from './Overview.tsx';
export { SecurityPaid } from './Paid.tsx';
export { MalwareScanPage, SiteMalware } from './SiteMalware.tsx';
export {
  AllVulnerabilities,
  FeedPage,
  SiteVulnerabilities,
  VulnerabilityPage,
} from './Vulnerabilities.tsx';

export { AllSecurity } from './Standings.tsx';
