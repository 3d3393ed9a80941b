// Fetched as one piece.
export { Dropdown } from './Dropdown.tsx';
export { ModalBox } from './ModalBox.tsx';
