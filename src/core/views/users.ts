import { verifyCustomer } from '../actions/users.ts';
import type { User } from '../api/users.ts';
import { createdColumn } from './columns.ts';
import type { Column, View } from './view.ts';

const name: Column<User> = { label: 'Name', text: (user) => user.name, sort: 'title' };
const email: Column<User> = { label: 'Email', text: (user) => user.email, copy: true };
const created: Column<User> = { ...createdColumn, sort: 'date' };

const SIGNUP_WORDS: Partial<Record<User['signupState'], string>> = {
  signup_complete: 'verified',
  manual_verification_needed: 'waits for staff',
};
const signup: Column<User> = {
  label: 'Sign-up',
  text: ({ signupState }) => SIGNUP_WORDS[signupState] ?? 'unfinished',
  tone: ({ signupState }) => (signupState === 'signup_complete' ? 'good' : 'busy'),
};

export const customersView: View<User> = {
  title: 'Customers',
  purpose: 'The people who own Bolts here.',
  empty: 'No customers yet.',
  columns: [
    name,
    email,
    { label: 'Customer id', text: (user) => `${user.customerId}` },
    signup,
    created,
  ],
  actions: [verifyCustomer],
};

export const staffView: View<User> = {
  title: 'Staff',
  purpose: 'The people who run this cloud.',
  empty: 'No staff.',
  columns: [name, email, { label: 'Role', text: (user) => user.role }, created],
};
