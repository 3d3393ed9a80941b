import { domainsApi } from '../../api/domains.ts';
import { hasStatus } from '../../api/errors.ts';
import { fieldErrors } from '../../api/inputs.ts';
import { errorText } from '../../client/error-text.ts';
import { hasFailed } from '../../rules/certificates.ts';
import { settle as settleFlow, type Move } from '../flow.ts';
import type { DomainEffect, DomainEvent, DomainStep, DomainWizardState as State } from './state.ts';

type DomainMove = Move<State, DomainEffect>;

const PREVIOUS: Partial<Record<DomainStep, DomainStep>> = {
  preparations_needed: 'domain_needed',
  dns_setup_needed: 'preparations_needed',
  creation_needed: 'dns_setup_needed',
};

function settle(state: State, changes: Partial<State>): DomainMove {
  return settleFlow(state, { failed: undefined, asking: undefined, ...changes });
}

function begin(state: State, effect: DomainEffect, changes: Partial<State> = {}): DomainMove {
  return { ...settle(state, { ...changes, busy: effect }), effect };
}

/** Moves to a step, and starts what it does on entry. */
function enter(state: State, step: DomainStep): DomainMove {
  if (step === 'creation_needed' && state.domainId === undefined)
    return begin(state, 'create', { step });
  if (step === 'select_certificate_needed' || (step === 'new_certificate' && !state.offers)) {
    return begin(state, 'list', { step, sslSkipped: false });
  }
  // Watching does not make the wizard busy: the person acts on what it shows.
  return {
    ...settle(state, { step }),
    effect: step === 'verification_needed' ? 'watch' : undefined,
  };
}

export function nameError({ siteId, name, www }: State): string | undefined {
  return fieldErrors(domainsApi.preview.input, { siteId, name, www }).name;
}

export function canGoNext(state: State): boolean {
  const ready: Partial<Record<DomainStep, boolean>> = {
    domain_needed: nameError(state) === undefined,
    preparations_needed: true,
    dns_setup_needed: state.dnsCheck,
    creation_needed: state.domainId !== undefined,
    verification_needed: state.certificate?.status === 'ACTIVE',
  };
  return !state.busy && ready[state.step] === true;
}

/** From Creation, only after a refusal: otherwise the domain exists, or may exist. */
export function canGoBack({ step, busy, domainId, sslSkipped }: State): boolean {
  if (busy) return false;
  return step === 'creation_complete' ? sslSkipped : step in PREVIOUS && domainId === undefined;
}

export function canRetry({ busy, failed, certificate, step }: State): boolean {
  const orderFailed =
    step === 'verification_needed' && certificate !== undefined && hasFailed(certificate);
  return !busy && (orderFailed || (failed !== undefined && failed !== 'completeChallenge'));
}

/** The domain whose CDN wizard takes over from this one. */
export function handsOverToCdn({ cdnOrder, domainId }: State): number | undefined {
  return cdnOrder?.type === 'sbcdn' ? domainId : undefined;
}

function next(state: State): DomainMove {
  const { step } = state;
  const name = step === 'domain_needed' && nameError(state);
  if (name) return { state: { ...state, errors: { name } } };
  if (!canGoNext(state)) return { state };
  if (step === 'domain_needed') return begin(state, 'preview');
  if (step === 'preparations_needed') return enter(state, 'dns_setup_needed');
  if (step === 'dns_setup_needed') return enter(state, 'creation_needed');
  return enter(
    state,
    step === 'creation_needed' ? 'select_certificate_needed' : 'creation_complete',
  );
}

function skip(state: State): DomainMove {
  if (state.step === 'dns_setup_needed') return enter(state, 'creation_needed');
  const choosing = state.step === 'select_certificate_needed' || state.step === 'new_certificate';
  return { state: choosing ? { ...state, asking: 'skip' } : state };
}

function confirm(state: State): DomainMove {
  const { asking } = state;
  if (asking === 'skip') return settle(state, { step: 'creation_complete', sslSkipped: true });
  return asking ? begin(state, 'order', { offer: asking }) : { state };
}

function retry(state: State): DomainMove {
  if (!canRetry(state)) return { state };
  return state.failed === 'watch'
    ? enter(state, state.step)
    : begin(state, state.failed ?? 'reorder');
}

/** What the person does. Nothing is taken while an effect is under way, or outside its step. */
function act(state: State, event: DomainEvent): DomainMove | false {
  const { step } = state;
  switch (event.type) {
    case 'answer':
      return (
        step === 'domain_needed' && settle(state, { ...event.answers, dnsCheck: false, rows: [] })
      );
    case 'next':
      return next(state);
    case 'back':
      return canGoBack(state) && enter(state, PREVIOUS[step] ?? 'select_certificate_needed');
    case 'skip':
      return skip(state);
    case 'checkDns':
      return step === 'dns_setup_needed' && begin(state, 'checkDns');
    case 'newCertificate':
      return step === 'select_certificate_needed' && enter(state, 'new_certificate');
    case 'choose':
      return (
        step === 'select_certificate_needed' &&
        begin(state, 'link', { certificate: event.certificate })
      );
    case 'pick':
      return (
        step === 'new_certificate' &&
        !event.offer.unavailable &&
        settle(state, { asking: event.offer })
      );
    case 'confirm':
      return confirm(state);
    case 'cancel':
      return settle(state, {});
    case 'challengeDone':
      return step === 'verification_needed' && begin(state, 'completeChallenge');
    case 'retry':
      return retry(state);
    default:
      return false;
  }
}

function failed(state: State, error: unknown): DomainMove {
  if (state.step === 'domain_needed' && hasStatus(error, 422))
    return settle(state, { errors: error.fields });
  const detail = hasStatus(error, 422) ? Object.values(error.fields)[0] : undefined;
  return settle(state, { failure: detail ?? errorText(error), failed: state.busy ?? 'watch' });
}

export function domainTransition(state: State, event: DomainEvent): DomainMove {
  switch (event.type) {
    case 'opened':
      return begin(state, 'resume');
    case 'resumed':
      return enter({ ...state, ...event.found }, event.found.step ?? state.step);
    case 'previewed':
      return enter(
        { ...state, preview: event.preview, name: event.preview.names[0] ?? state.name },
        'preparations_needed',
      );
    case 'checked':
      return settle(state, { rows: event.rows, dnsCheck: event.rows.every((row) => row.isActive) });
    case 'created':
      return settle(state, { domainId: event.domainId, pending: event.pending });
    case 'listed':
      return settle(state, { certificates: event.certificates, offers: event.offers });
    case 'linked':
    case 'ordered': {
      const { certificate } = event;
      const step = event.type === 'linked' ? 'creation_complete' : 'verification_needed';
      return enter({ ...state, certificate, certificateId: certificate.id }, step);
    }
    case 'cdnOrdered':
      return settle(state, { step: 'creation_complete', cdnOrder: event.cdnOrder });
    case 'challengeSent':
      return settle(state, {
        certificate:
          state.certificate?.status === 'PENDING_DNS' ? event.certificate : state.certificate,
      });
    case 'progress':
      return { state: { ...state, certificate: event.certificate } };
    case 'failed':
      return failed(state, event.error);
    default:
      return (!state.busy && act(state, event)) || { state };
  }
}
