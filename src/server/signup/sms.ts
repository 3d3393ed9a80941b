import { ApiError, invalid } from '../../core/api/errors.ts';
import { objectOf } from '../../core/client/envelope.ts';
import { parseJson } from '../../core/client/transport.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { keepInOutbox } from '../mail/outbox.ts';
import type { Services } from '../services.ts';

/** Twilio's codes for a number that no message can reach. */
const BAD_NUMBER = [21211, 21408, 21610, 21612, 21614];

async function sendByTwilio({ settings, log }: Services, To: string, Body: string): Promise<void> {
  const { twilioApi, twilioSid, twilioToken, twilioFrom = '' } = settings;
  const sender = twilioFrom.startsWith('MG') ? 'MessagingServiceSid' : 'From';
  const response = await fetch(
    `${twilioApi.replace(/\/$/, '')}/2010-04-01/Accounts/${twilioSid}/Messages.json`,
    {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${twilioSid}:${twilioToken}`)}` },
      body: new URLSearchParams({ To, Body, [sender]: twilioFrom }),
      signal: AbortSignal.timeout(10 * SECOND),
    },
  ).catch(() => undefined);
  const { code, message } = objectOf(parseJson((await response?.text().catch(() => '')) ?? ''));
  if (response?.ok) return;
  if (BAD_NUMBER.includes(Number(code)))
    throw invalid({
      mobile: `No SMS can be sent to ${To}. Give another number, or skip this step.`,
    });
  log.info(
    `Twilio did not take an SMS: ${response ? `${response.status} ${String(message)}` : 'no answer'}`,
  );
  throw new ApiError(503, 'The SMS could not be sent. Try again in a moment, or skip this step.');
}

export function sendSms(services: Services, number: string, text: string): Promise<void> {
  if (services.settings.sms === 'twilio') return sendByTwilio(services, number, text);
  return keepInOutbox(services, number, `SMS to ${number}`, text, 'outbox');
}
