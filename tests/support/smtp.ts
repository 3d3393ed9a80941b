import { buffer } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll } from 'vitest';
import { freePort } from './ports.ts';

/** A mail server with a login, named in `env` once it runs. Set `refusal` to a code to have it refuse, or one of `refusals` for one address. */
export function useSmtp(env) {
  const smtp = { received: [], refusal: undefined, refusals: {} };
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    onAuth: ({ username, password }, _session, done) =>
      done(password === 'p@ss word' ? null : new Error('No'), { user: username }),
    onRcptTo({ address }, _session, done) {
      const responseCode = smtp.refusals[address] ?? smtp.refusal;
      done(responseCode && Object.assign(new Error('Not now'), { responseCode }));
    },
    async onData(stream, { envelope }, done) {
      const bytes = await buffer(stream);
      smtp.received.push({
        from: envelope.mailFrom.address,
        parameters: envelope.mailFrom.args,
        bytes,
        to: envelope.rcptTo.map(({ address }) => address),
        raw: bytes.toString(),
      });
      done();
    },
  });
  beforeAll(async () => {
    const port = await freePort();
    await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
    env.PANEL_SMTP_URL = `smtp://panel:${encodeURIComponent('p@ss word')}@127.0.0.1:${port}`;
  });
  afterAll(() => new Promise((resolve) => server.close(resolve)));
  return smtp;
}
