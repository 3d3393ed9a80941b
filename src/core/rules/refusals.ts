// How a certificate authority's refusal is told: what to do first, and its own words after.

const ITS_WORDS = " The authority's own words: ";

/** One name that failed validation, with the problem's type and detail from RFC 8555. */
export interface Refused {
  readonly name: string;
  readonly challenge: string;
  readonly type: string;
  readonly detail: string;
}

function adviceFor({ challenge, type }: Refused, names: string): string {
  if (type.endsWith(':caa'))
    return `A CAA record does not let this authority issue for ${names}. Add it to the record.`;
  if (challenge === 'dns-01')
    return `The certificate authority did not find the TXT record for ${names}. DNS may need more time.`;
  return /:(dns|connection)$/.test(type)
    ? `The certificate authority could not reach ${names}. Check that the DNS records point to this site.`
    : `The certificate authority got a wrong answer from ${names}. Check that the DNS records point to this site, and that no proxy is in the way.`;
}

export function refusalText(refused: readonly Refused[]): string {
  if (refused.length === 0) return 'The certificate authority refused the order.';
  const advice = refused.map((one) => {
    const alike = refused.filter((other) => adviceFor(other, '') === adviceFor(one, ''));
    return adviceFor(one, [...new Set(alike.map(({ name }) => name))].join(' and '));
  });
  const words = refused.map(({ name, detail }) => `${name}: ${detail}`);
  return [...new Set(advice)].join(' ') + ITS_WORDS + words.join(' ');
}

/** Any failure's text, with an authority's own words apart if it has them. */
export function splitRefusal(text: string): { advice: string; words?: string } {
  const [advice = '', words] = text.split(ITS_WORDS);
  return { advice, words };
}
