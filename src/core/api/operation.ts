import type * as z from 'zod';
import type { Permission } from '../rules/permissions.ts';
import type { Output } from './output.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** What an operation reads or makes stale. Front ends refresh by it. */
export type Topic =
  | 'session'
  | 'tokens'
  | 'catalogue'
  | 'bolts'
  | 'sites'
  | 'cronjobs'
  | 'variables'
  | 'ssh'
  | 'domains'
  | 'certificates'
  | 'mail'
  | 'databases'
  | 'backups'
  | 'git'
  | 'jobs'
  | 'drafts'
  | 'users'
  | 'servers'
  | 'members'
  | 'billing'
  | 'lockdowns'
  | 'blocks'
  | 'security'
  | 'alerts'
  | 'audit';

export type Access<Input = never> =
  | { readonly for: 'anyone' }
  /** Any credential. The handler must narrow its answer to the caller's scope. */
  | { readonly for: 'caller' }
  /** A person's session or unlimited token. `inPerson` bars staff who act for a customer. */
  | { readonly for: 'account'; readonly inPerson?: true }
  /** These exist under `admin/` alone. */
  | { readonly for: 'staff' }
  | { readonly for: 'admin' }
  /** The record that the input names as `boltId`, `siteId` and so on. */
  | ResourceAccess<'bolt', Input>
  | ResourceAccess<'site', Input>
  | ResourceAccess<'domain', Input>
  | ResourceAccess<'certificate', Input>
  | ResourceAccess<'order', Input>
  | ResourceAccess<'cronjob', Input>
  | ResourceAccess<'database', Input>
  | ResourceAccess<'backup', Input>
  | ResourceAccess<'invoice', Input>
  | ResourceAccess<'job', Input>;

interface ResourceAccess<Kind, Input> {
  readonly for: Kind;
  readonly needs: Permission;
  /** Further permissions that particular fields or values call for. */
  readonly alsoNeeds?: (input: Input) => readonly (Permission | false)[];
}

export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Result = unknown,
  For extends Access['for'] = Access['for'],
> {
  readonly id: string;
  readonly summary: string;
  readonly method: Method;
  /** Below `/v1/`. Each `{name}` is a member of the input. */
  readonly path: string;
  readonly access: Access & { readonly for: For };
  /** Path, query and body together, as one flat object. */
  readonly input: Input;
  readonly output: Output<Result>;
  /** `read` changes nothing; `destroy` cannot be undone. All but `read` are audited. */
  readonly danger: 'read' | 'change' | 'destroy';
  /** For `read`, what the answer depends on; otherwise what it makes stale. */
  readonly topics: readonly Topic[];
  readonly status?: 201 | 202;
  /** Members that travel in the query although the method has a body. */
  readonly query?: readonly string[];
  /** A body is `{data: {attributes}}` unless it is marked flat. */
  readonly flatBody?: true;
  /** The body is a file or another's payload, which the handler reads. The input is in the query. */
  readonly rawBody?: true;
  /** It changes nothing that anyone else could see, so the audit log is spared. */
  readonly unaudited?: true;
  /** It is open to a user who has yet to finish signing up, or to turn on required MFA. */
  readonly beforeSetup?: true;
  /** It is open to a customer who is locked down. */
  readonly inLockdown?: true;
  /** It is open to a customer who is blocked for unpaid invoices, and to the users and keys of their Bolts. */
  readonly whileUnpaid?: true;
  /** It exists only while billing is on. */
  readonly billing?: true;
  /** It is open although its Bolt is in the archive, where nothing else changes. */
  readonly inArchive?: true;
  /** Members that are kept out of the audit log. */
  readonly secrets?: readonly string[];
}

export type InputOf<Op extends Operation> = z.input<Op['input']>;
export type ParsedInputOf<Op extends Operation> = z.output<Op['input']>;
export type ResultOf<Op extends Operation> = Op['output'] extends Output<infer R> ? R : never;

export function operation<Input extends z.ZodObject, Result, For extends Access['for']>(
  declared: Omit<Operation<Input, Result, For>, 'access'> & {
    readonly access: Access<z.output<Input>> & { readonly for: For };
  },
): Operation<Input, Result, For> {
  return declared;
}

export function pathParameters(op: Operation): string[] {
  return [...op.path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
}

export function hasRawBody(op: Operation): boolean {
  return op.rawBody === true || op.output.kind === 'stream';
}

/** Where one member of the input travels. */
export function placeOf(op: Operation, member: string): 'path' | 'query' | 'body' {
  if (pathParameters(op).includes(member)) return 'path';
  const bodiless = op.method === 'GET' || op.method === 'DELETE' || hasRawBody(op);
  return bodiless || op.query?.includes(member) ? 'query' : 'body';
}

export type Prefix = '' | 'admin/';

/** The prefixes that an operation is served under. Staff powers apply under `admin/` alone. */
export function prefixesOf(op: Operation): readonly Prefix[] {
  if (op.access.for === 'anyone') return [''];
  return op.access.for === 'staff' || op.access.for === 'admin' ? ['admin/'] : ['', 'admin/'];
}
