import { useState, type ReactNode } from 'react';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';

const SHOWN_AT_FIRST = 2;

export function DomainsCard({ site: { id, boltId, domains } }: { readonly site: Site }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const more = domains.length - SHOWN_AT_FIRST;
  return (
    <Card title="Domains" aside={<ButtonLink to={webPaths.domains(boltId, id)}>Manage</ButtonLink>}>
      <ul className="divide-y">
        {(expanded ? domains : domains.slice(0, SHOWN_AT_FIRST)).map((name) => (
          <li key={name} className="py-2.5 wrap-anywhere">
            {name}
          </li>
        ))}
      </ul>
      {more > 0 && (
        <button
          type="button"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
          className="link"
        >
          {expanded ? 'Show fewer' : `+${more} more`}
        </button>
      )}
    </Card>
  );
}
