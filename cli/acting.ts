import { actingText } from '../src/core/rules/acting.ts';
import { customerSubject } from '../src/core/actions/users.ts';
import { authApi } from '../src/core/api/auth.ts';
import { actingTransport } from '../src/core/client/client.ts';
import { NoMatchError, UsageError } from '../src/terminal/errors.ts';
import type { Io } from '../src/terminal/io.ts';
import type { Session } from '../src/terminal/session.ts';
import { tell } from './output/print.ts';

/** The session of a staff member who gives `--as`. */
export async function actingSession(own: Session, reference: string, io: Io): Promise<Session> {
  if (!own.client.asStaff) throw new UsageError('--as is for staff, who can act for a customer.');
  const [customer] = await customerSubject.find(own.client, reference.trim(), {});
  if (!customer) throw new NoMatchError(`No customer matches "${reference}".`);
  tell(io, `${actingText(customer)}.`);
  const client = own.client.actingFor(customer.customerId);
  const acting = actingTransport(own.transport, customer.customerId);
  return {
    url: own.url,
    client,
    user: await client.call(authApi.userInfo, {}),
    transport: (request) =>
      acting({ ...request, path: request.path.replace(/^\/v1\/(?!admin\/)/, '/v1/admin/') }),
  };
}
