// Fetched as one piece.
export { FeedbackSignIn, SiteRedirect } from './Gateways.tsx';
export { PostSignup } from './PostSignup.tsx';
export { ResetPassword, Signup, VerifyEmail } from './Signup.tsx';
