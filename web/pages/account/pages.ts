// Fetched as one piece.
export { Appearance } from './Appearance.tsx';
export { DeleteAccount, ProfilePage, Tokens } from './Profile.tsx';
export { Security } from './Security.tsx';
