import { describe, expect, it } from 'vitest';
import { invalid } from '../../../src/core/api/errors.ts';
import { domainFlow } from '../../../src/core/flows/domain/flow.ts';
import { DOMAIN_STEPS } from '../../../src/core/flows/domain/state.ts';
import { domainCommandLine, domainTitle } from '../../../src/core/flows/domain/texts.ts';

const flow = domainFlow(1);
const preview = {
  names: ['example.com', 'www.example.com'],
  ip: '192.0.2.1',
  ipv6: null,
  hostname: 'shop-1.localhost',
};
const offer = { key: 'free', unavailable: null };
const certificate = (status) => ({ id: 7, status });

/** What each effect answers when all goes well. */
const ANSWERS = {
  resume: { type: 'resumed', found: {} },
  preview: { type: 'previewed', preview },
  checkDns: { type: 'checked', rows: [{ isActive: true }, { isActive: true }] },
  create: { type: 'created', domainId: 3 },
  list: { type: 'listed', certificates: [], offers: [offer] },
  link: { type: 'linked', certificate: certificate('ACTIVE') },
  order: { type: 'ordered', certificate: certificate('DRAFT') },
  reorder: { type: 'ordered', certificate: certificate('DRAFT') },
  watch: { type: 'progress', certificate: certificate('ACTIVE') },
  completeChallenge: { type: 'challengeSent', certificate: certificate('DRAFT') },
};
const EVENTS = {
  answer: { answers: { name: 'Example.com' } },
  choose: { certificate: certificate('ISSUED') },
  pick: { offer },
};

/** Sends a line of events, each followed through its effects. */
function play(line, answers = {}, state = flow.start('key')) {
  const effects = [];
  const send = (event) => {
    const move = flow.transition(state, event);
    state = move.state;
    if (!move.effect) return;
    effects.push(move.effect);
    const answer = { ...ANSWERS, ...answers }[move.effect];
    if (answer) send(answer);
  };
  for (const type of line.split(' ')) send({ type, ...EVENTS[type] });
  return { ...state, effects };
}

const PATHS = { domain_needed: 'opened answer' };
PATHS.preparations_needed = `${PATHS.domain_needed} next`;
PATHS.dns_setup_needed = `${PATHS.preparations_needed} next checkDns`;
PATHS.creation_needed = `${PATHS.dns_setup_needed} next`;
PATHS.select_certificate_needed = `${PATHS.creation_needed} next`;
PATHS.new_certificate = `${PATHS.select_certificate_needed} newCertificate`;
PATHS.verification_needed = `${PATHS.new_certificate} pick confirm`;
PATHS.creation_complete = `${PATHS.verification_needed} next`;

const INPUTS = [
  'next',
  'back',
  'skip',
  'skip confirm',
  'checkDns',
  'newCertificate',
  'choose',
  'pick',
  'pick confirm',
  'confirm',
  'challengeDone',
  'retry',
  'answer',
];

const MOVES = {
  domain_needed: { next: 'preparations_needed' },
  preparations_needed: { next: 'dns_setup_needed', back: 'domain_needed' },
  dns_setup_needed: {
    next: 'creation_needed',
    back: 'preparations_needed',
    skip: 'creation_needed',
    'skip confirm': 'creation_needed',
  },
  creation_needed: { next: 'select_certificate_needed' },
  select_certificate_needed: {
    newCertificate: 'new_certificate',
    choose: 'creation_complete',
    'skip confirm': 'creation_complete',
  },
  new_certificate: { 'pick confirm': 'verification_needed', 'skip confirm': 'creation_complete' },
  verification_needed: { next: 'creation_complete' },
  creation_complete: {},
};

it.each(DOMAIN_STEPS)('from %s the wizard makes these moves and no others', (step) => {
  expect(play(PATHS[step]).step).toBe(step);
  const reached = INPUTS.map((input) => [input, play(`${PATHS[step]} ${input}`).step]);
  expect(Object.fromEntries(reached.filter(([, to]) => to !== step))).toEqual(MOVES[step]);
});

describe('the wizard', () => {
  it('stays on an empty name, with the message', () => {
    expect(play('opened next')).toMatchObject({
      step: 'domain_needed',
      errors: { name: 'The field cannot be empty.' },
    });
  });

  it('goes on from DNS only when every row is active, or by skipping', () => {
    const checkDns = { type: 'checked', rows: [{ isActive: true }, { isActive: false }] };
    expect(play(PATHS.creation_needed, { checkDns }).step).toBe('dns_setup_needed');
    expect(play(`${PATHS.creation_needed} skip`, { checkDns })).toMatchObject({
      step: 'creation_needed',
      dnsCheck: false,
    });
  });

  it('forgets the DNS check when the name changes', () => {
    expect(play(`${PATHS.dns_setup_needed} back back answer next next next`).step).toBe(
      'dns_setup_needed',
    );
  });

  it('takes no move while the domain is being created', () => {
    expect(play(`${PATHS.creation_needed} back next retry skip`, { create: null })).toMatchObject({
      step: 'creation_needed',
      effects: ['resume', 'preview', 'checkDns', 'create'],
    });
  });

  it('after a refusal shows it, and offers to go back or to try again', () => {
    const refused = play(PATHS.creation_needed, {
      create: { type: 'failed', error: invalid({ name: 'Taken.' }) },
    });
    expect(refused.failure).toBe('Taken.');
    expect(['next', 'back'].map((input) => play(input, {}, refused).step)).toEqual([
      'creation_needed',
      'dns_setup_needed',
    ]);
    expect(play('retry', {}, refused)).toMatchObject({ domainId: 3, failure: undefined });
  });

  it('waits for ACTIVE, and orders again after a failure', () => {
    const watch = (status) => ({ watch: { type: 'progress', certificate: certificate(status) } });
    expect(play(`${PATHS.verification_needed} next`, watch('ISSUING')).step).toBe(
      'verification_needed',
    );
    expect(
      play(`${PATHS.verification_needed} retry`, watch('FAILED_ORDER')).effects.slice(-2),
    ).toEqual(['reorder', 'watch']);
  });

  it('goes back from a skipped SSL to the certificates, without creating again', () => {
    const state = play(`${PATHS.select_certificate_needed} skip confirm back`);
    expect(state).toMatchObject({ step: 'select_certificate_needed', sslSkipped: false });
    expect(state.effects.filter((effect) => effect === 'create')).toHaveLength(1);
  });

  it.each(DOMAIN_STEPS.slice(0, -1))(
    'resumes a draft at %s, and creates and orders nothing',
    (step) => {
      const resumed = play(
        'opened',
        {},
        flow.restore(JSON.parse(JSON.stringify(flow.toDraft(play(PATHS[step]))))),
      );
      expect(resumed.step).toBe(step);
      expect(
        resumed.effects.filter((effect) => !['resume', 'list', 'watch'].includes(effect)),
      ).toEqual([]);
    },
  );

  it('names the www in its last title', () => {
    expect(domainTitle(play(PATHS.creation_complete))).toBe('www.example.com has been set up!');
  });
});

it('gives the command with the certificate that was ordered before the wizard was resumed', () => {
  const issued = { domain: 'example.com', type: 'SECTIGO', isWildcard: true };
  const lineFor = (name) => domainCommandLine({ name, siteId: 1, www: true, certificate: issued });
  expect(lineFor('example.com')).toMatch(/--ssl sectigo --wildcard$/);
  expect(lineFor('blog.example.com')).toMatch(/--site 1$/);
});
