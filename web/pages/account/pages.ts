// Fetched as one piece.
export { Appearance } from './Appearance.tsx';
export { Profile, Tokens } from './Profile.tsx';
