import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { errorText } from '../../src/core/client/error-text.ts';
import { QUIT_PROMPT } from '../../src/core/flows/flow.ts';
import { notify } from '../data/notify.ts';
import { Button } from '../kit/Button.tsx';
import { Loading } from '../kit/Loaded.tsx';
import { Logo } from '../kit/Logo.tsx';
import { ButtonRow, Modal } from '../kit/Modal.tsx';
import { Notice } from '../kit/Notice.tsx';
import { Heading } from '../kit/Page.tsx';

type Quit = (progress: 'save' | 'discard') => Promise<string>;

function QuitModal({
  quit,
  exit,
  onClose,
}: {
  readonly quit: Quit;
  readonly exit: string;
  onClose(): void;
}): ReactNode {
  const navigate = useNavigate();
  const choose = (progress: 'save' | 'discard') => () =>
    quit(progress).then(
      (text) => {
        notify('info', text);
        return navigate(exit);
      },
      (error: unknown) => notify('error', errorText(error)),
    );
  return (
    <Modal
      title={QUIT_PROMPT.question}
      description="A saved wizard can be finished later, here or in the terminal."
      onClose={onClose}
    >
      <ButtonRow>
        <Button onClick={choose('discard')}>{QUIT_PROMPT.discard}</Button>
        <Button look="primary" autoFocus onClick={choose('save')}>
          {QUIT_PROMPT.save}
        </Button>
      </ButtonRow>
    </Modal>
  );
}

function Stepper({
  steps,
  current,
}: {
  readonly steps: readonly string[];
  readonly current: number;
}): ReactNode {
  return (
    <ol aria-label="Progress" className="flex items-center justify-between gap-1">
      {steps.map((label, index) => (
        <li
          key={label}
          aria-current={index === current && 'step'}
          className={`flex items-center gap-2 ${index === current ? 'font-medium' : 'text-muted'}`}
        >
          <span
            aria-hidden
            className={`grid size-6 shrink-0 place-items-center rounded-full text-xs ${index <= current ? 'bg-accent text-on-accent' : 'border border-control'}`}
          >
            {index < current ? <Check className="size-3.5" /> : index + 1}
          </span>
          <span
            className={
              index === current
                ? 'whitespace-nowrap'
                : steps.length > 6
                  ? 'sr-only'
                  : 'max-md:sr-only'
            }
          >
            {label}
          </span>
        </li>
      ))}
    </ol>
  );
}

export function StepHeading({
  title,
  intro,
}: {
  readonly title: string;
  readonly intro: string;
}): ReactNode {
  return (
    <div aria-live="polite" className="space-y-1">
      <Heading>{title}</Heading>
      <p className="text-muted">{intro}</p>
    </div>
  );
}

/** A step's questions. Enter, or its submit button, goes on. */
export function StepForm({
  send,
  children,
}: {
  send(event: { type: 'next' }): void;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <form
      className="space-y-5"
      onSubmit={(event) => {
        event.preventDefault();
        send({ type: 'next' });
      }}
    >
      {children}
    </form>
  );
}

interface WizardLayoutProps {
  readonly steps: readonly string[];
  readonly current: number;
  /** Absent once there is no progress left to save. */
  readonly quit?: Quit;
  /** In place of `quit`, for a wizard that has nothing to ask. */
  readonly onQuit?: () => void;
  /** Where quitting leads. */
  readonly exit: string;
  readonly children: ReactNode;
}

export function WizardLayout({
  steps,
  current,
  quit,
  onQuit,
  exit,
  children,
}: WizardLayoutProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <header className="flex h-14 items-center justify-between border-b bg-surface px-4">
        <Logo />
        {(quit ?? onQuit) && <Button onClick={onQuit ?? (() => setAsking(true))}>Quit</Button>}
      </header>
      <main className="mx-auto max-w-3xl space-y-8 px-4 py-10">
        <Stepper steps={steps} current={current} />
        <div className="space-y-5 rounded-xl border bg-surface p-6 sm:p-8">{children}</div>
      </main>
      {asking && quit && <QuitModal quit={quit} exit={exit} onClose={() => setAsking(false)} />}
    </>
  );
}

interface PlainWizardProps<Step extends string> extends Pick<
  WizardLayoutProps,
  'exit' | 'children'
> {
  readonly steps: readonly Step[];
  readonly texts: Record<Step, { label: string; title: string; intro: string }>;
  readonly state: { readonly step: Step; readonly busy?: string; readonly failure?: string };
  readonly quit: Quit;
}

/** The frame of a wizard whose steps have fixed texts, and whose last one has nothing left to save. */
export function PlainWizard<Step extends string>({
  steps,
  texts,
  state: { step, busy, failure },
  quit,
  exit,
  children,
}: PlainWizardProps<Step>): ReactNode {
  return (
    <WizardLayout
      steps={steps.map((name) => texts[name].label)}
      current={steps.indexOf(step)}
      quit={step === steps.at(-1) ? undefined : quit}
      exit={exit}
    >
      <StepHeading {...texts[step]} />
      <Notice tone="bad">{failure}</Notice>
      {busy === 'resume' ? <Loading /> : children}
    </WizardLayout>
  );
}
