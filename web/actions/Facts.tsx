import { lazy, Suspense, type ReactNode } from 'react';
import { joinedFacts, onceWarning, type Fact } from '../../src/core/actions/action.ts';
import { Button } from '../kit/Button.tsx';
import { Copyable } from '../kit/CopyButton.tsx';
import { Detail, Details } from '../kit/Details.tsx';
import { ButtonRow, Modal } from '../kit/Modal.tsx';
import { Notice } from '../kit/Notice.tsx';

const QrCode = lazy(async () => ({ default: (await import('../kit/QrCode.tsx')).QrCode }));

export function Facts({ facts }: { readonly facts: readonly Fact[] }): ReactNode {
  return (
    <>
      {facts.map(
        ({ qr }) =>
          qr && (
            <Suspense key={qr}>
              <QrCode text={qr} />
            </Suspense>
          ),
      )}
      <Details>
        {joinedFacts(facts).map(({ label, value, isProse }) => (
          <Detail key={label + value} label={label} stacks>
            {isProse ? value : <Copyable label={label} value={value} />}
          </Detail>
        ))}
      </Details>
      <Notice>{onceWarning(facts)}</Notice>
    </>
  );
}

export function FactsModal({
  title,
  facts,
  onClose,
}: {
  readonly title: string;
  readonly facts: readonly Fact[];
  onClose(): void;
}): ReactNode {
  return (
    <Modal title={title} sticky onClose={onClose}>
      <Facts facts={facts} />
      <ButtonRow>
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </ButtonRow>
    </Modal>
  );
}
