import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { SECOND } from '../../core/rules/dates.ts';
import type { AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { localAddress } from '../addresses.ts';
import { ownPassword, PASS_HEADER, PASS_USER } from '../guards/pass.ts';
import type { Machine } from '../machine.ts';
import { PAGES } from '../pages.ts';

const MOST_REDIRECTS = 5;
const PATIENCE = 15 * SECOND;

/** Always at our own edge, whatever DNS says of the name. The certificate is another step's concern. */
function get(
  { settings }: Machine,
  spec: SiteSpec,
  url: URL,
  signal: AbortSignal,
  headers: Readonly<Record<string, string>>,
): Promise<IncomingMessage> {
  const [isSecure, password] = [url.protocol === 'https:', ownPassword(spec)];
  const target = {
    host: localAddress(settings.host),
    port: isSecure ? settings.httpsPort : settings.httpPort,
    path: url.pathname + url.search,
    headers: {
      ...headers,
      host: url.host,
      'user-agent': 'Bolt Panel preview',
      ...(password && { [PASS_HEADER]: `${PASS_USER}:${password}` }),
    },
    servername: url.hostname,
    rejectUnauthorized: false,
  };
  return new Promise((resolve, reject) => {
    (isSecure ? httpsRequest : httpRequest)({ ...target, agent: false, signal }, resolve)
      .on('error', reject)
      .end();
  });
}

async function isPlaceholder(response: IncomingMessage): Promise<boolean> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8'))
    if (!PAGES.placeholder.startsWith((text += String(chunk)))) return false;
  return text === PAGES.placeholder;
}

/** Follows redirects within the site. `elsewhere`: the last one leads to a name that we cannot ask for here. */
export async function openPage(
  machine: Machine,
  spec: SiteSpec,
  path: string,
  signal: AbortSignal,
  asked: Readonly<Record<string, string>> = {},
): Promise<{ response: IncomingMessage; elsewhere?: string }> {
  let url = new URL(`http://${spec.internalDomain}:${machine.settings.httpPort}${path}`);
  for (let redirects = 0; ; redirects++) {
    const response = await get(machine, spec, url, signal, asked);
    const { statusCode: status = 0, headers } = response;
    if (!headers.location || Math.floor(status / 100) !== 3 || redirects === MOST_REDIRECTS)
      return { response };
    url = new URL(headers.location, url);
    // A name that is closed to all but the operator's proxies is closed to us too.
    const domain = spec.domains.find(({ name }) => name === url.hostname);
    if (!domain || domain.locked) return { response, elsewhere: url.origin };
    response.destroy();
  }
}

async function follow(machine: Machine, spec: SiteSpec): Promise<AgentOutput<'visitSite'>> {
  const { response, elsewhere } = await openPage(machine, spec, '/', AbortSignal.timeout(PATIENCE));
  return { status: response.statusCode ?? 0, isEmpty: await isPlaceholder(response), elsewhere };
}

export function visitSite(machine: Machine, spec: SiteSpec): Promise<AgentOutput<'visitSite'>> {
  return follow(machine, spec).catch(() => ({ status: null, isEmpty: false }));
}
