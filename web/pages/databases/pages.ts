// Fetched as one piece.
export { BoltDatabases, SiteDatabases } from './DatabaseLists.tsx';
export { CreateDatabase, DatabaseResult } from './CreateDatabase.tsx';
export { DatabaseSettings } from './DatabaseSettings.tsx';
