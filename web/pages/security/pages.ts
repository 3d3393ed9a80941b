export { SiteSecurity } from './Overview.tsx';
