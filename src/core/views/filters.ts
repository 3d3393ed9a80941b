import type { Field, Values } from '../actions/action.ts';
import type { View } from './view.ts';

export type Tabs = Field & { readonly kind: 'choice' };

/** A tab whose value is empty narrows nothing. */
export function tabsOn(name: string, labels: Readonly<Record<string, string>>): Tabs {
  const choices = Object.entries(labels).map(([value, label]) => ({
    value,
    label,
    word: value || 'all',
  }));
  return { name, label: 'Which to list', kind: 'choice', choices, initial: choices[0]?.value };
}

export function tabsOf({ filters = [] }: Pick<View, 'filters'>): Tabs | undefined {
  return filters.find((filter): filter is Tabs => filter.kind === 'choice');
}

/** The filters that are asked for in a form. */
export function formFilters({ filters = [] }: Pick<View, 'filters'>): Field[] {
  return filters.filter(({ kind }) => kind !== 'choice');
}

/** The list operation's input. A filter that is not set has its default, or is left out. */
export function filterInput({ filters = [] }: Pick<View, 'filters'>, values: Values): Values {
  const members = filters.map(({ name, initial }) => [name, values[name] || initial] as const);
  return Object.fromEntries(members.filter(([, value]) => Boolean(value)));
}
