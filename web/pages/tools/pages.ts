// Fetched as one piece.
export { Cronjobs } from './Cronjobs.tsx';
export { Logs } from './Logs.tsx';
export { Variables } from './Variables.tsx';
export { Access, KeyPage, UserKeys } from './Access.tsx';
