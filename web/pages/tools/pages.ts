// Fetched as one piece.
export { Access, KeyPage, UserKeys } from './Access.tsx';
export { Cronjobs } from './Cronjobs.tsx';
export { Logs } from './Logs.tsx';
export { Variables } from './Variables.tsx';

export { SiteMailList, SiteMailPage } from './SiteMail.tsx';
