import { useId, type ReactNode } from 'react';
import type { Choice } from '../../src/core/actions/action.ts';
import { capitalize } from '../../src/core/rules/text.ts';
import { OfferRow } from './OfferRow.tsx';

interface ChoiceControlProps {
  readonly label: string;
  readonly choices: readonly Choice[];
  readonly value: string;
  readonly error?: string;
  onChange(value: string): void;
}

const MOST_CARDS = 12;

const SHORT_TEXT = 16;

/** A database's or a domain's name keeps its letters as they are. */
const NAME = /^\S*[\d_.]/;

/** Offers get a row each, short choices stand close together, and none is left alone on a row. */
function columnsFor(choices: readonly Choice[]): string {
  if (choices.some(({ offer }) => offer)) return '';
  if (choices.every(({ label, hint = '' }) => Math.max(label.length, hint.length) <= SHORT_TEXT))
    return 'grid-cols-[repeat(auto-fill,minmax(8.5rem,1fr))]';
  if (choices.length === 4) return '@sm:grid-cols-2 @4xl:grid-cols-4';
  if (choices.length === 6) return '@sm:grid-cols-2 @xl:grid-cols-3';
  return 'grid-cols-[repeat(auto-fit,minmax(11rem,1fr))]';
}

function ChoiceText({
  choice: { label, hint, offer, isName },
}: {
  readonly choice: Choice;
}): ReactNode {
  if (offer) return <OfferRow name={label} offer={offer} />;
  return (
    <span>
      <span className="block font-medium">
        {isName || NAME.test(label) ? label : capitalize(label)}
      </span>
      {hint && <span className="mt-0.5 block text-xs leading-relaxed text-muted">{hint}</span>}
    </span>
  );
}

function LongChoice({ label, choices, value, error, onChange }: ChoiceControlProps): ReactNode {
  const id = useId();
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      <select
        id={id}
        value={value}
        aria-invalid={error !== undefined}
        onChange={(event) => onChange(event.target.value)}
        className="control"
      >
        <option value="">Choose…</option>
        {choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
      {error && (
        <p role="alert" className="text-bad">
          {error}
        </p>
      )}
    </div>
  );
}

export function ChoiceControl({
  label,
  choices,
  value,
  error,
  onChange,
}: ChoiceControlProps): ReactNode {
  const name = useId();
  if (choices.length > MOST_CARDS)
    return <LongChoice {...{ label, choices, value, error, onChange }} />;
  return (
    <fieldset className="@container col-span-full">
      <legend className="mb-1.5 font-medium">{label}</legend>
      <div className={`grid gap-2 ${columnsFor(choices)}`}>
        {choices.map((choice) => (
          <label
            key={choice.value}
            className="flex cursor-pointer items-start gap-2.5 rounded-lg border bg-surface p-3 hover:border-control has-checked:border-accent has-checked:bg-accent/5 has-disabled:cursor-not-allowed has-disabled:text-muted"
          >
            <input
              type="radio"
              name={name}
              disabled={choice.disabled}
              checked={choice.value === value}
              onChange={() => onChange(choice.value)}
              className="mt-0.5 size-4 shrink-0 accent-accent"
            />
            <ChoiceText choice={choice} />
          </label>
        ))}
      </div>
      {error && (
        <p role="alert" className="mt-1.5 text-bad">
          {error}
        </p>
      )}
    </fieldset>
  );
}
