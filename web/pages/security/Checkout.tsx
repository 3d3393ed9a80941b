import { X } from 'lucide-react';
import { useReducer, useState, type ReactNode } from 'react';
import { Navigate, useNavigate, useSearchParams } from 'react-router';
import type { Field } from '../../../src/core/actions/action.ts';
import { domainSubject } from '../../../src/core/actions/domains.ts';
import { asId } from '../../../src/core/actions/find.ts';
import { blockedReason } from '../../../src/core/actions/form.ts';
import { pendingText } from '../../../src/core/actions/perform.ts';
import {
  cancelAddon,
  cancelQuestion,
  cartTotal,
  checkOutAddons,
  monthlyPrice,
} from '../../../src/core/actions/security.ts';
import { securityApi, type AddonOffer, type DomainAddons } from '../../../src/core/api/security.ts';
import { errorText } from '../../../src/core/client/error-text.ts';
import {
  changeCart,
  checkedAddons,
  EMPTY_CART,
  type Cart,
  type CartAction,
} from '../../../src/core/rules/cart.ts';
import { SECURITY_SAVED, type SecurityAddon } from '../../../src/core/rules/security.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { offersView } from '../../../src/core/views/security.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { followDetour } from '../../data/detours.ts';
import { notify } from '../../data/notify.ts';
import { refreshTopics } from '../../data/query-client.ts';
import { useSession } from '../../data/session.ts';
import { useRead } from '../../data/use-read.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button } from '../../kit/Button.tsx';
import { Card } from '../../kit/Card.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { Page } from '../../kit/Page.tsx';
import { PlainTable } from '../../views/PlainTable.tsx';
import { CheckoutPanel } from '../billing/CheckoutPanel.tsx';

const DOMAIN_FIELD: Field = {
  name: 'domainId',
  label: 'Domain',
  kind: 'pick',
  subject: domainSubject,
};

function canBeOrdered({ enabled, unavailable }: AddonOffer): boolean {
  return !enabled && !unavailable;
}

/** What an open order holds is checked, and so is the add-on that the visitor came for. */
function firstCart({ id, domain, addons }: DomainAddons, wanted: string | null): Cart {
  const items = addons
    .filter(canBeOrdered)
    .map(({ id, checkoutId }) => ({ id, checked: id === wanted || checkoutId !== null }));
  const actions: CartAction[] = [
    { type: 'setDomainId', domainId: id },
    { type: 'setDomain', domain },
    { type: 'setAddons', addons: items },
  ];
  return actions.reduce(changeCart, EMPTY_CART);
}

function CartLine({
  offer,
  checked,
  change,
}: {
  readonly offer: AddonOffer;
  readonly checked: boolean;
  change(action: CartAction): void;
}): ReactNode {
  const { id, name, description } = offer;
  return (
    <li className="flex items-start gap-3 py-3">
      <label className="flex min-w-0 flex-1 cursor-pointer items-start gap-3">
        <input
          type="checkbox"
          checked={checked}
          onChange={() => change({ type: 'toggle', id })}
          className="mt-0.5 size-4 shrink-0 accent-accent"
        />
        <span className="grid min-w-0 flex-1 gap-x-3 gap-y-1 sm:grid-cols-[1fr_auto]">
          <span>
            <span className="block font-medium">{name}</span>
            <span className="text-muted">{description}</span>
          </span>
          <span className="whitespace-nowrap tabular-nums">{monthlyPrice(offer)}</span>
        </span>
      </label>
      <Button
        look="quiet"
        className="-my-2"
        aria-label={`Remove ${name}`}
        onClick={() => change({ type: 'remove', id })}
      >
        <X aria-hidden />
      </Button>
    </li>
  );
}

function CartCard({
  offers,
  onOrdered,
}: {
  readonly offers: DomainAddons;
  onOrdered(addons: SecurityAddon[]): void;
}): ReactNode {
  const { client } = useSession();
  const wanted = useSearchParams()[0].get('addon');
  const [cart, change] = useReducer(changeCart, firstCart(offers, wanted));
  const [state, setState] = useState<{ busy?: boolean; failure?: string }>({});
  const lines = offers.addons.filter(
    (offer) => canBeOrdered(offer) && cart.addons.some(({ id }) => id === offer.id),
  );
  const chosen = lines.filter(({ id }) => checkedAddons(cart).includes(id));
  const blocked = blockedReason(checkOutAddons, offers);

  const order = async (): Promise<void> => {
    const addons = chosen.map(({ id }) => id);
    setState({ busy: true });
    try {
      const { data, pending } = await client.send(securityApi.checkout, {
        domainId: offers.id,
        addons,
      });
      const waits = checkOutAddons.unfinished?.(data) !== undefined;
      if (pending) notify('info', pendingText(pending));
      else if (!waits) notify('success', SECURITY_SAVED);
      await refreshTopics(securityApi.checkout.topics);
      onOrdered(addons);
      setState({});
    } catch (error) {
      setState({ failure: followDetour(error) ? undefined : errorText(error) });
    }
  };

  const refill = (): void => change({ type: 'setAddons', addons: firstCart(offers, null).addons });
  if (!offers.addons.some(canBeOrdered)) return null;
  if (lines.length === 0)
    return (
      <EmptyState
        text="The cart is empty."
        action={<Button onClick={refill}>Show the add-ons</Button>}
      />
    );
  return (
    <Card title={`Cart for ${offers.domain}`} description={offersView.purpose}>
      <ul className="divide-y border-y">
        {lines.map((offer) => (
          <CartLine key={offer.id} {...{ offer, change }} checked={chosen.includes(offer)} />
        ))}
      </ul>
      <Notice tone="bad">{state.failure}</Notice>
      <ButtonRow>
        <p role="status" className="mr-auto self-center font-medium">
          {blocked ??
            (chosen.length > 0 ? `Total: ${cartTotal(chosen)}` : 'Choose at least one add-on.')}
        </p>
        <Button onClick={() => change({ type: 'reset' })}>Empty the cart</Button>
        <Button
          look="primary"
          busy={state.busy}
          disabled={chosen.length === 0 || blocked !== undefined}
          onClick={order}
        >
          {checkOutAddons.label}
        </Button>
      </ButtonRow>
    </Card>
  );
}

/** What is on, is waiting for its payment, or cannot be had. */
function HeldAddons({ offers }: { readonly offers: DomainAddons }): ReactNode {
  const held = offers.addons.filter((offer) => !canBeOrdered(offer) || offer.checkoutId);
  const control = (offer: AddonOffer): ReactNode => {
    const question = cancelQuestion(offer);
    const label = offer.enabled ? 'Turn off' : 'Withdraw';
    const action = {
      ...cancelAddon,
      label,
      fields: [],
      fixed: { addon: offer.id },
      confirm: () => ({ question: question ?? '' }),
    };
    const row = { ...offers, name: offers.domain };
    return question && <ActionButton action={action} row={row} />;
  };
  return held.length > 0 && <PlainTable view={offersView} rows={held} control={control} />;
}

function DomainCheckout({ domainId }: { readonly domainId: number }): ReactNode {
  const [ordered, setOrdered] = useState<SecurityAddon[]>([]);
  // A payment comes from elsewhere, so this keeps reading.
  const query = useRead(securityApi.addons, { domainId }, { live: true });
  const waiting = query.data?.addons.filter(({ checkoutId }) => checkoutId !== null) ?? [];
  if (ordered.length === 0 && waiting.length > 0) setOrdered(waiting.map(({ id }) => id));
  return (
    <Loaded query={query}>
      {(offers) =>
        ordered.length > 0 &&
        offers.addons.every(({ id, enabled }) => enabled || !ordered.includes(id)) ? (
          <Navigate to={`${webPaths.securityPaid}?domain=${domainId}`} />
        ) : (
          <>
            {[...new Set(waiting.map(({ checkoutId }) => checkoutId ?? 0))].map((invoiceId) => (
              <CheckoutPanel key={invoiceId} invoiceId={invoiceId} />
            ))}
            <CartCard offers={offers} onOrdered={setOrdered} />
            <HeldAddons offers={offers} />
          </>
        )
      }
    </Loaded>
  );
}

export function SecurityCheckout(): ReactNode {
  const domainId = asId(useSearchParams()[0].get('domain') ?? '');
  const navigate = useNavigate();
  return (
    <Page title={offersView.title} purpose="Choose a domain, and what should protect it.">
      <div className="max-w-md">
        <FieldControl
          field={DOMAIN_FIELD}
          value={`${domainId ?? ''}`}
          onChange={(id) =>
            void navigate(
              typeof id === 'string' && id
                ? webPaths.securityCheckoutFor(id)
                : webPaths.securityCheckout,
              { replace: true },
            )
          }
        />
      </div>
      {domainId ? (
        <DomainCheckout key={domainId} domainId={domainId} />
      ) : (
        <EmptyState text="The add-ons and their prices appear here once you have chosen a domain." />
      )}
    </Page>
  );
}
