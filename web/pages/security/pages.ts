export { SiteFirewall } from './Firewall.tsx';
export { SiteSecurity } from './Overview.tsx';
