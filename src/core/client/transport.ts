import type { Method } from '../api/operation.ts';
import type { Bytes } from '../api/output.ts';

/** A terminal streams bytes, and a browser sends the file that was picked. */
export type RawBody = Bytes | Blob;

export interface HttpRequest {
  readonly method: Method;
  /** From `/v1/` on, with its query. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | RawBody;
  readonly signal?: AbortSignal;
  /** Hears how many bytes of a Blob have been sent. */
  readonly onSent?: (bytes: number) => void;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers?: Readonly<Record<string, unknown>>;
  readonly body: Bytes;
}

/** Knows the server's address and the credential. Throws UnreachableError if nothing answers. */
export type Transport = (request: HttpRequest) => Promise<HttpResponse>;

export async function readText(body: Bytes): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of body) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
