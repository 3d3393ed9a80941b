// Fetched as one piece.
export { Allocation } from './Allocation.tsx';
export { CheckoutPage, CreditNotes, InvoicePage, Invoices } from './Invoices.tsx';
export { ChangeStorage, PlanAndBilling, SwitchPlan } from './Plan.tsx';
