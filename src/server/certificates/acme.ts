// All talk with a certificate authority. It is loaded on first use, since most servers idle without it.
import { Agent } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext, rootCertificates } from 'node:tls';
import acme, { type Authorization, type Order } from 'acme-client';
import type { CertificateType } from '../../core/api/certificates.ts';
import { objectOf } from '../../core/client/envelope.ts';
import { HOUR, SECOND } from '../../core/rules/dates.ts';
import { refusalText, type Refused } from '../../core/rules/refusals.ts';
import { messageOf } from '../../core/rules/text.ts';
import { platformValue } from '../db/platform-values.ts';
import { tokenHash } from '../secrets.ts';
import type { Services } from '../services.ts';
import type { AcmeOrder, Proof } from './acme-order.ts';
import { AuthorityAwayError, issuerOf } from './issuers.ts';

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 3 * SECOND;

// The library's own handlers would sleep through a Retry-After of hours inside the job.
acme.axios.interceptors.request.clear();
acme.axios.interceptors.response.clear();
Object.assign(acme.axios.defaults, { timeout: 30 * SECOND, proxy: false });
acme.axios.interceptors.response.use(
  (response) => {
    if (response.status !== 429 && response.status < 500) return response;
    const reason = problemText(response.data) ?? `HTTP ${response.status}`;
    throw new AuthorityAwayError(
      `cannot take the order now: ${reason}`,
      pauseAskedBy(response.status, response.headers['retry-after']),
    );
  },
  ({ message, code }: NodeJS.ErrnoException) => {
    throw new AuthorityAwayError(`cannot be reached: ${message || code}`);
  },
);

/** Retry-After is in seconds or a date. A rate limit that gives neither gets an hour. */
function pauseAskedBy(status: number, retryAfter: unknown): number {
  const text = String(retryAfter);
  const asked = /^\d+$/.test(text) ? Number(text) * SECOND : Date.parse(text) - Date.now();
  return asked > 0 ? asked : status === 429 ? HOUR : 0;
}

function problemText(problem: unknown): string | undefined {
  const { detail } = objectOf(problem);
  return typeof detail === 'string' ? detail : undefined;
}

function refusedIn({ identifier, challenges }: Authorization): Refused[] {
  return challenges
    .filter(({ error }) => error)
    .map(({ type, error }) => ({
      name: identifier.value,
      challenge: type,
      type: String(objectOf(error).type),
      detail: problemText(error) ?? 'no reason',
    }));
}

async function register(client: acme.Client, email: string | undefined): Promise<string> {
  const contact = email ? [`mailto:${email}`] : undefined;
  const refusal = await client
    .createAccount({ termsOfServiceAgreed: true, contact })
    .catch((error: unknown) => error);
  try {
    // For a key that is known already, the library goes on to an update that may be refused.
    return client.getAccountUrl();
  } catch {
    throw refusal;
  }
}

/** An account at one authority. */
export class Authority {
  private constructor(
    private readonly client: acme.Client,
    private readonly signal: AbortSignal,
  ) {}

  static async open(
    services: Services,
    type: CertificateType,
    signal: AbortSignal,
  ): Promise<Authority> {
    const { db, secrets, settings } = services;
    const { directory: directoryUrl, binding } = issuerOf(settings, type);
    if (settings.acmeCa) {
      // Given `ca` itself, the agent would parse every root again for each request.
      const secureContext = createSecureContext({ ca: [...rootCertificates, settings.acmeCa] });
      acme.axios.defaults.httpsAgent = new Agent({ secureContext });
    }
    const name = `acme ${tokenHash(`${directoryUrl} ${binding?.kid}`)}`;
    const newKey = async (): Promise<string> =>
      secrets.seal((await acme.crypto.createPrivateEcdsaKey()).toString());
    const signIn = async (): Promise<acme.Client> => {
      const accountKey = secrets.open(await platformValue(db, `${name} key`, newKey));
      const options = { directoryUrl, accountKey, externalAccountBinding: binding };
      const accountUrl = await platformValue(db, `${name} account`, () =>
        register(new acme.Client(options), settings.acmeEmail),
      );
      const client = new acme.Client({ ...options, accountUrl });
      await client.updateAccount({});
      return client;
    };
    // An account that the authority has forgotten is made again. A deactivated one needs a new key.
    const client = await signIn().catch(async (error: unknown) => {
      if (error instanceof AuthorityAwayError) throw error;
      const lost = [
        `${name} account`,
        ...(/deactivated|revoked/i.test(messageOf(error)) ? [`${name} key`] : []),
      ];
      await db.deleteFrom('platform_values').where('name', 'in', lost).execute();
      return signIn();
    });
    return new Authority(client, signal);
  }

  async place(names: readonly string[]): Promise<AcmeOrder> {
    const order = await this.client.createOrder({
      identifiers: names.map((value) => ({ type: 'dns', value })),
    });
    // A name that was proved a short while ago need not be proved again.
    const open = (await this.client.getAuthorizations(order)).filter(
      ({ status }) => status !== 'valid',
    );
    return {
      url: order.url,
      names,
      expires: order.expires,
      proofs: await Promise.all(open.map((each) => this.proofFor(each))),
    };
  }

  async isUsable({ url }: AcmeOrder): Promise<boolean> {
    const order = await this.order(url).catch((error: unknown) => {
      if (error instanceof AuthorityAwayError) throw error;
    });
    return order !== undefined && order.status !== 'invalid';
  }

  async validate({ url, proofs }: AcmeOrder): Promise<void> {
    const authorizations = async (): Promise<Authorization[]> =>
      this.client.getAuthorizations(await this.order(url));
    for (const { url: proofUrl, challenges, status } of await authorizations()) {
      const proof = proofs.find((candidate) => candidate.url === proofUrl);
      const challenge = challenges.find((candidate) => candidate.url === proof?.[proof.by]?.url);
      if (status === 'pending' && challenge?.status === 'pending')
        await this.client.completeChallenge(challenge);
    }
    if ((await this.settled(url, 'pending')).status !== 'invalid') return;
    throw new Error(refusalText((await authorizations()).flatMap(refusedIn)));
  }

  /** Gives the chain. */
  async issue({ url, names }: AcmeOrder, key: string): Promise<string> {
    const order = await this.order(url);
    if (order.status === 'ready') {
      // A common name holds at most 64 characters, and may be left out.
      const commonName = names.find((name) => name.length <= 64);
      const [, request] = await acme.crypto.createCsr({ commonName, altNames: [...names] }, key);
      await this.client.finalizeOrder(order, request);
    }
    const done = await this.settled(url, 'processing');
    if (done.status !== 'valid')
      throw new Error(problemText(done.error) ?? `The order is ${done.status}.`);
    return this.client.getCertificate(done);
  }

  private order(url: string): Promise<Order> {
    return this.client.getOrder({ url } as Order);
  }

  private async settled(url: string, passing: Order['status']): Promise<Order> {
    for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
      const order = await this.order(url);
      if (order.status !== passing) return order;
      await sleep(pause, undefined, { signal: this.signal }).catch(() =>
        this.signal.throwIfAborted(),
      );
    }
  }

  private async proofFor({ identifier, url, challenges }: Authorization): Promise<Proof> {
    const [http, dns] = ['http-01', 'dns-01'].map((type) =>
      challenges.find((challenge) => challenge.type === type),
    );
    if (!http && !dns)
      throw new Error(
        `The certificate authority offers no HTTP or DNS challenge for ${identifier.value}.`,
      );
    return {
      name: identifier.value,
      url,
      http: http && {
        url: http.url,
        token: http.token,
        answer: await this.client.getChallengeKeyAuthorization(http),
      },
      dns: dns && { url: dns.url, value: await this.client.getChallengeKeyAuthorization(dns) },
      by: http ? 'http' : 'dns',
    };
  }
}
