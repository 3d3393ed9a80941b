export { SiteFirewall } from './Firewall.tsx';
export { SiteSecurity } from './Overview.tsx';

export { BlockLists } from './BlockLists.tsx';
export { SecurityCheckout } from './Checkout.tsx';
export { Modules } from './Modules.tsx';
export { SecurityPaid } from './Paid.tsx';

export {
  AllVulnerabilities,
  FeedPage,
  SiteVulnerabilities,
  VulnerabilityPage,
} from './Vulnerabilities.tsx';
