import { useState, type ReactNode } from 'react';
import type { Site } from '../../../src/core/api/sites.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { Badge } from '../../kit/Badge.tsx';
import { ButtonLink } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';

const SHOWN_AT_FIRST = 2;

export function DomainsCard({ site }: { readonly site: Site }): ReactNode {
  const { id, boltId, domains, primaryDomain } = site;
  const [expanded, setExpanded] = useState(false);
  const more = domains.length - SHOWN_AT_FIRST;
  return (
    <Card title="Domains" aside={<ButtonLink to={webPaths.domains(boltId, id)}>Manage</ButtonLink>}>
      <ul className="divide-y">
        {(expanded ? domains : domains.slice(0, SHOWN_AT_FIRST)).map((name) => (
          <li key={name} className="flex items-center justify-between gap-2 py-2.5 wrap-anywhere">
            <span>{name}</span>
            {domains.length > 1 && name === primaryDomain && <Badge tone="good">Primary</Badge>}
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
