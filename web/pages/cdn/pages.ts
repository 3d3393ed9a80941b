// Fetched as one piece.
export { CdnWizard } from './CdnWizard.tsx';
export { EdgeLog, Orders } from './Orders.tsx';
