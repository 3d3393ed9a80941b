import * as z from 'zod';

const INVALID = 'Please enter a time zone, such as Europe/Oslo or UTC.';

function knownZone(typed: string): string {
  const timeZone = typed.trim().replaceAll(' ', '_');
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    // Intl mends the letter case, but also gives some zones their old names, and takes offsets.
    return !/^[a-z]/i.test(known)
      ? ''
      : known.toLowerCase() === timeZone.toLowerCase()
        ? known
        : timeZone;
  } catch {
    return '';
  }
}

export const timeZoneName = z
  .string(INVALID)
  // Intl would take minutes over a very long one.
  .max(100, INVALID)
  .transform(knownZone)
  .refine((zone) => zone !== '', INVALID);

/** YYYY-MM-DD HH:mm, as the clocks of that zone show it. */
export function formatInZone(moment: string | number, timeZone: string): string {
  return new Date(moment).toLocaleString('sv-SE', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'short',
  });
}
