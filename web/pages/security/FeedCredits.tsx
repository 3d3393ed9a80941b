import type { ReactNode } from 'react';
import type { Credit } from '../../../src/core/api/vulnerabilities.ts';
import { creditText } from '../../../src/core/rules/vulnerabilities.ts';

/** The address is the feed's, so it must be a web address, and learns nothing of the panel. */
export function FeedLink({
  to,
  children,
}: {
  readonly to: string | null;
  readonly children: string;
}): ReactNode {
  if (!to || !/^https?:\/\//.test(to)) return null;
  return (
    <a href={to} target="_blank" rel="noopener noreferrer nofollow" className="link underline">
      {children}
    </a>
  );
}

export function FeedCredits({ credits }: { readonly credits: readonly Credit[] }): ReactNode {
  return credits.map((credit) => (
    <p key={credit.notice} className="text-xs text-muted wrap-anywhere">
      {`${creditText({ ...credit, licenseUrl: null })} `}
      <FeedLink to={credit.licenseUrl}>Licence</FeedLink>
    </p>
  ));
}
