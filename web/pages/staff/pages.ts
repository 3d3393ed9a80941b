// Fetched as one piece.
export * from './Access.tsx';
export * from './Blocks.tsx';
export * from './Customers.tsx';
export * from './Lists.tsx';
export * from './Servers.tsx';
export * from './SiteAdmin.tsx';
