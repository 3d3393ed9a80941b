// Fetched as one piece.
export { CreateSite } from './CreateSite.tsx';
export { Moving } from './Moving.tsx';
export { PhpSettings } from './PhpSettings.tsx';
export { Redirection } from './Redirection.tsx';
export { SiteCache } from './SiteCache.tsx';
export { SiteOverview } from './SiteOverview.tsx';
export { SiteSettings } from './SiteSettings.tsx';

export { GoingLive } from './GoingLive.tsx';
