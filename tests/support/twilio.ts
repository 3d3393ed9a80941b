import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';

const [SID, TOKEN] = ['AC1', 'twilio-token'];

/** Stands in for Twilio's Messages API, with its test number that is invalid. Set `busy` to have it throttle. */
export function useTwilio(env) {
  const twilio = { sent: [], lastCode: () => /\d{6}/.exec(twilio.sent.at(-1).Body)[0] };
  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const refuse = (status, code) =>
      response.writeHead(status).end(JSON.stringify({ code, status, message: 'Refused' }));
    if (request.url !== `/2010-04-01/Accounts/${SID}/Messages.json`) return refuse(404, 20404);
    if (request.headers.authorization !== `Basic ${btoa(`${SID}:${TOKEN}`)}`)
      return refuse(401, 20003);
    if (twilio.busy) return refuse(429, 20429);
    if (form.To === '+15005550001') return refuse(400, 21211);
    twilio.sent.push(form);
    response
      .writeHead(201)
      .end(JSON.stringify({ sid: `SM${'0'.repeat(32)}`, status: 'queued', error_code: null }));
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    Object.assign(env, {
      PANEL_TWILIO_API: `http://127.0.0.1:${server.address().port}`,
      PANEL_TWILIO_SID: SID,
      PANEL_TWILIO_TOKEN: TOKEN,
      PANEL_TWILIO_FROM: '+15005550006',
    });
  });
  afterAll(() => void server.close().closeAllConnections());
  return twilio;
}
