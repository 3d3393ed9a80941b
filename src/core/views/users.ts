import { grantBucket, sharesText } from '../actions/allocation.ts';
import { lockDownCustomer } from '../actions/lockdowns.ts';
import { CUSTOMER_ACTIONS, STAFF_USER_ACTIONS } from '../actions/users.ts';
import type { User } from '../api/users.ts';
import { createdColumn } from './columns.ts';
import { tabsOn } from './filters.ts';
import { NONE, type Column, type View } from './view.ts';

const name: Column<User> = { label: 'Name', text: (user) => user.name, sort: 'title' };
const email: Column<User> = { label: 'Email', text: (user) => user.email, copy: true };
const created: Column<User> = { ...createdColumn, sort: 'date' };

const SIGNUP_WORDS: Partial<Record<User['signupState'], string>> = {
  signup_complete: 'verified',
  phone_verification_needed: 'phone not verified',
  manual_verification_needed: 'waits for staff',
};
const signup: Column<User> = {
  label: 'State',
  text: ({ signupState, lockType }) =>
    lockType ? `${lockType} lockdown` : (SIGNUP_WORDS[signupState] ?? 'unfinished'),
  tone: ({ signupState, lockType }) =>
    lockType ? 'bad' : signupState === 'signup_complete' ? 'good' : 'busy',
};

const customerId: Column<User> = { label: 'Customer id', text: (user) => `${user.customerId}` };
const bolts: Column<User> = { label: 'Bolts', text: ({ boltCount }) => `${boltCount}` };
const mfa: Column<User> = { label: 'MFA', text: ({ hasMfa }) => (hasMfa ? 'on' : 'off') };

export const customersView: View<User> = {
  title: 'Customers',
  purpose: 'The people who own Bolts here.',
  empty: 'No customers yet.',
  columns: [name, email, { ...customerId, minor: true }, signup, bolts, created],
  details: [
    name,
    email,
    customerId,
    { label: 'Account', text: ({ accountName }) => accountName },
    { label: 'Mobile', text: ({ mobile }) => mobile ?? NONE },
    { label: 'Country', text: ({ country }) => country ?? NONE },
    signup,
    mfa,
    bolts,
    { label: 'Resource bucket', text: ({ bucket }) => (bucket ? sharesText(bucket) : NONE) },
    created,
  ],
  filters: [tabsOn('show', { '': 'All', waiting: 'Waiting', locked: 'Locked down' })],
  actions: [...CUSTOMER_ACTIONS, grantBucket, lockDownCustomer],
};

export const staffView: View<User> = {
  title: 'Staff',
  purpose: 'The people who run this cloud.',
  empty: 'No staff.',
  columns: [name, email, { label: 'Role', text: (user) => user.role }, mfa, created],
  actions: STAFF_USER_ACTIONS,
};
