import { ApiError } from '../api/errors.ts';
import type { Resource } from '../api/output.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, v]) => [name, change(v, name)]));
}

/** From the flat form to `{id, type, attributes, relationships}`. */
export function encodeResource(resource: Resource, flat: JsonObject): JsonObject {
  const { type, relations = {}, embeds = {} } = resource;
  const attributes = Object.entries(flat).filter(([name]) => name !== 'id' && !(name in embeds));
  return {
    id: resource.textId ? String(flat.id) : flat.id,
    type,
    attributes: Object.fromEntries(attributes),
    relationships: {
      ...mapValues(relations, (relation) => ({
        data: { type: relation.type, ...mapValues(relation.members, (source) => flat[source]) },
      })),
      ...mapValues(embeds, (inner, name) =>
        (flat[name] as JsonObject[]).map((row) => encodeResource(inner, row)),
      ),
    },
  };
}

export function decodeResource(resource: Resource, wire: unknown): JsonObject {
  const { id, attributes, relationships } = objectOf(wire);
  const embedded = mapValues(resource.embeds ?? {}, (inner, name) => {
    const rows = objectOf(relationships)[name];
    return Array.isArray(rows) ? rows.map((row) => decodeResource(inner, row)) : [];
  });
  return { id: resource.textId ? Number(id) : id, ...objectOf(attributes), ...embedded };
}

export function encodeError(error: ApiError): JsonObject {
  const { title, code, message } = error;
  const fields = Object.entries(error.fields);
  const entries: [string | null, string][] = fields.length > 0 ? fields : [[null, message]];
  return {
    ...(error.mfaToken && { error: 'mfa_required', mfa_token: error.mfaToken }),
    message,
    errors: entries.map(([source, detail]) => ({ title, detail, message: detail, code, source })),
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Reads a body with `message`, with `errors`, with both or with neither. */
export function decodeError(status: number, body: unknown): ApiError {
  const { message, errors, mfa_token } = objectOf(body);
  const entries = Array.isArray(errors) ? errors.map(objectOf) : [];
  const listed = entries.map(({ title, detail }) => [title, detail].filter(textOf).join(' '));
  const fields = entries
    .filter(({ source, detail }) => textOf(source) && textOf(detail))
    .map(({ source, detail }) => [source, detail] as [string, string]);
  const code = entries[0]?.code;
  return new ApiError(status, textOf(message) ?? listed.join('\n'), {
    title: textOf(entries[0]?.title),
    code: typeof code === 'number' ? code : undefined,
    fields: Object.fromEntries(fields),
    mfaToken: textOf(mfa_token),
  });
}
