import { MEBIBYTE } from '../../core/rules/units.ts';
import { converse } from '../../system/sockets.ts';

/** Serves the file for this name alone. Unfiltered, it would take every name that it claims. */
export function listEntry(path: string, name: string): string {
  return `${path} ${name}`;
}

/** A command must fit in 16 kB, with its longest entry on top of this. */
const PAYLOAD_SIZE = 8000;

/** HAProxy's admin socket. It has no status codes, so each answer is matched to what is expected. */
export class RuntimeApi {
  constructor(
    private readonly socketPath: string,
    private readonly certificateList: string,
  ) {}

  /** Undefined while none answers. */
  async workerPid(): Promise<string | undefined> {
    return /^Pid: (\d+)$/m.exec(await this.ask('show info').catch(() => ''))?.[1];
  }

  async setEntry(map: string, key: string, value: string): Promise<void> {
    const answer = await this.expect(`set map ${map} ${key} ${value}`, /^$|^entry not found/);
    if (answer !== '') await this.expect(`add map ${map} ${key} ${value}`, /^$/);
  }

  async deleteEntry(map: string, key: string): Promise<void> {
    await this.expect(`del map ${map} ${key}`, /^$|^Key not found/);
  }

  async entries(map: string): Promise<Map<string, string>> {
    const lines = (await this.ask(`show map ${map}`)).matchAll(/^0x\w+ (\S+) (.*)$/gm);
    return new Map([...lines].map(([, key = '', value = '']) => [key, value]));
  }

  /** All at once: no request finds the map half filled. */
  async replaceMap(map: string, entries: ReadonlyMap<string, string>): Promise<void> {
    const answer = await this.expect(`prepare map ${map}`, /^New version created: \d+$/);
    const version = `@${answer.split(' ').at(-1)} ${map}`;
    let payload = '';
    const send = (): Promise<string> => this.expect(`add map ${version} <<\n${payload}`, /^$/);
    for (const entry of entries) {
      payload += `${entry.join(' ')}\n`;
      if (payload.length < PAYLOAD_SIZE) continue;
      await send();
      payload = '';
    }
    if (payload) await send();
    await this.expect(`commit map ${version}`, /^$/);
  }

  async listedCertificates(): Promise<Set<string>> {
    const answer = await this.ask(`show ssl crt-list ${this.certificateList}`);
    return new Set(answer.match(/^\/\S+/gm));
  }

  async setCertificate(path: string, name: string, pem: string): Promise<void> {
    await this.expect(`new ssl cert ${path}`, /^New empty certificate|already exists/);
    try {
      await this.expect(`set ssl cert ${path} <<\n${pem}`, /^Transaction (created|updated)/);
      await this.expect(`commit ssl cert ${path}`, /Success!/);
    } catch (error) {
      // An open transaction would block every other site's certificates.
      await this.ask(`abort ssl cert ${path}`);
      throw error;
    }
    if (/^Status: Used/m.test(await this.ask(`show ssl cert ${path}`))) return;
    await this.expect(
      `add ssl crt-list ${this.certificateList} <<\n${listEntry(path, name)}\n`,
      /Success!/,
    );
  }

  async setAuthorities(path: string, pem: string): Promise<void> {
    try {
      await this.expect(`set ssl ca-file ${path} <<\n${pem}`, /^transaction (created|updated)/i);
      await this.expect(`commit ssl ca-file ${path}`, /Success!/);
    } catch (error) {
      await this.ask(`abort ssl ca-file ${path}`);
      throw error;
    }
  }

  /** The keys of a stick table that some request is counted under now. */
  async busyKeys(table: string): Promise<string[]> {
    const answer = await this.ask(`show table ${table} data.conn_cur gt 0`);
    return [...answer.matchAll(/ key=(\S+)/g)].map(([, key = '']) => key);
  }

  async deleteCertificate(path: string): Promise<void> {
    const gone = /deleted|does not exist|doesn't exist|not found|not used|Can't delete the entry/;
    await this.expect(`del ssl crt-list ${this.certificateList} ${path}`, gone);
    await this.expect(`del ssl cert ${path}`, /deleted|doesn't exist/);
  }

  private async ask(command: string): Promise<string> {
    return (await converse(this.socketPath, `${command}\n`, { limit: 64 * MEBIBYTE }))
      .toString()
      .trim();
  }

  private async expect(command: string, expected: RegExp): Promise<string> {
    const answer = await this.ask(command);
    if (expected.test(answer)) return answer;
    // Only the verb is quoted: the rest of a command can be a private key.
    throw new Error(`HAProxy refused "${command.split(' /')[0]}": ${answer}`);
  }
}
