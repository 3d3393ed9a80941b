// Fetched as one piece.
export { GitPage } from './GitPage.tsx';
export { GitWizard } from './GitWizard.tsx';
