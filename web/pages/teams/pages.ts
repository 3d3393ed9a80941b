// Fetched as one piece.
export { EditMember, InviteMember, Members } from './Members.tsx';
export { AcceptTransfer, Invitations } from './Transfers.tsx';
