import { LoaderCircle } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'react-router';

const BASE =
  'inline-flex h-9 shrink-0 items-center justify-center gap-2 rounded-md font-medium whitespace-nowrap disabled:opacity-50 [&_svg]:size-4';

const LOOKS = {
  primary: 'bg-accent px-3.5 text-on-accent hover:brightness-110',
  plain: 'border bg-surface px-3.5 hover:bg-raised',
  danger: 'bg-bad px-3.5 text-on-accent hover:brightness-110',
  quiet: 'min-w-9 px-2 text-muted hover:bg-raised hover:text-ink',
};

export type Look = keyof typeof LOOKS;

interface ButtonProps extends ComponentProps<'button'> {
  readonly look?: Look;
  readonly busy?: boolean;
}

export function Spinner(): ReactNode {
  return <LoaderCircle aria-hidden className="size-4 animate-spin" />;
}

export function Button({
  look = 'plain',
  busy,
  className = '',
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...props}
      disabled={busy || props.disabled}
      className={`${BASE} ${LOOKS[look]} ${className}`}
    >
      {busy && <Spinner />}
      {children}
    </button>
  );
}

export function ButtonLink({
  look = 'plain',
  ...props
}: ComponentProps<typeof Link> & { readonly look?: Look }): ReactNode {
  return <Link {...props} className={`${BASE} ${LOOKS[look]}`} />;
}
