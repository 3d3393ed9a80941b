import { useState, type ReactNode } from 'react';
import type { CdnProvider } from '../../../src/core/api/cdn.ts';
import { domainsApi, type Domain } from '../../../src/core/api/domains.ts';
import {
  candidatesOf,
  CDN_TEXTS,
  isChosen,
  whyNotChoosable,
  type CdnEvent,
  type CdnWizardState,
} from '../../../src/core/flows/cdn/state.ts';
import { PROVIDER_TEXTS } from '../../../src/core/rules/cdn.ts';
import { cdnBadge } from '../../../src/core/views/domains.ts';
import { useRead } from '../../data/use-read.ts';
import { Badge } from '../../kit/Badge.tsx';
import { Button } from '../../kit/Button.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow, Modal } from '../../kit/Modal.tsx';
import { Pagination } from '../../kit/Pagination.tsx';
import { SearchBox } from '../../views/List.tsx';

export interface CdnStepProps {
  readonly state: CdnWizardState;
  /** Where the wizard ends. */
  readonly exit: string;
  send(event: CdnEvent): void;
}

/** Open on a large screen, and behind a button on a small one. */
function AboutDns({ provider }: { readonly provider?: CdnProvider }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const text = (
    <p className="text-muted">
      {CDN_TEXTS.dns} {provider && PROVIDER_TEXTS[provider]}
    </p>
  );
  return (
    <>
      <section className="space-y-1 rounded-lg bg-raised p-4 max-md:hidden">
        <h2 className="font-semibold">{CDN_TEXTS.dnsTitle}</h2>
        {text}
      </section>
      <div className="md:hidden">
        <Button onClick={() => setOpen(true)}>{CDN_TEXTS.dnsTitle}</Button>
      </div>
      {isOpen && (
        <Modal title={CDN_TEXTS.dnsTitle} onClose={() => setOpen(false)}>
          {text}
        </Modal>
      )}
    </>
  );
}

function DomainRow({ state, send, domain }: CdnStepProps & { readonly domain: Domain }): ReactNode {
  const badge = cdnBadge(domain);
  return (
    <tr className="max-sm:flex max-sm:flex-wrap max-sm:gap-y-1 max-sm:py-2.5">
      <td className="max-sm:w-full sm:py-2.5">
        <label className="flex cursor-pointer items-center gap-2.5 font-medium wrap-anywhere has-disabled:cursor-default has-disabled:text-muted">
          <input
            type="checkbox"
            checked={isChosen(state, domain)}
            disabled={whyNotChoosable(state, domain) !== undefined}
            onChange={() => send({ type: 'toggle', domain })}
            className="size-4 shrink-0 accent-accent"
          />
          {domain.name}
        </label>
      </td>
      <td className="px-3 text-muted wrap-anywhere max-sm:pl-6.5">{domain.environmentTitle}</td>
      <td className="text-right max-sm:w-full max-sm:pl-6.5 max-sm:text-left max-sm:empty:hidden">
        {badge && <Badge tone={badge.tone}>{badge.word}</Badge>}
      </td>
    </tr>
  );
}

export function SelectDomains(props: CdnStepProps): ReactNode {
  const { state, send } = props;
  const [place, setPlace] = useState({ q: '', page: 1 });
  const query = useRead(domainsApi.list, { ...candidatesOf(state), ...place }, { keepOld: true });
  return (
    <>
      <SearchBox
        label="Search domains"
        value={place.q}
        onChange={(q) => setPlace({ q, page: 1 })}
      />
      <Loaded query={query}>
        {({ rows, meta }) =>
          rows.length === 0 ? (
            <EmptyState text={place.q ? 'Nothing matches.' : CDN_TEXTS.noDomains} />
          ) : (
            <>
              <table aria-label="Domains" className="w-full">
                <tbody className="divide-y">
                  {rows.map((domain) => (
                    <DomainRow key={domain.id} {...props} domain={domain} />
                  ))}
                </tbody>
              </table>
              <Pagination meta={meta} onPage={(page) => setPlace({ ...place, page })} />
            </>
          )
        }
      </Loaded>
      <AboutDns provider={state.provider} />
      <ButtonRow>
        <p aria-live="polite" className="mr-auto self-center text-muted wrap-anywhere">
          {state.chosen.map(({ name }) => name).join(', ')}
        </p>
        {state.customerId !== '' && (
          <Button onClick={() => send({ type: 'back' })}>Previous</Button>
        )}
        <Button
          look="primary"
          busy={state.busy !== undefined}
          disabled={state.chosen.length === 0}
          onClick={() => send({ type: 'next' })}
        >
          Next
        </Button>
      </ButtonRow>
    </>
  );
}
