import { ORDER_STEPS } from '../../core/rules/certificates.ts';
import { MINUTE } from '../../core/rules/dates.ts';
import { placeOfSitePart } from '../access/scope.ts';
import { isNoFailure, type JobContext, type JobDefinition } from '../jobs/definition.ts';
import { enqueueJob } from '../jobs/enqueue.ts';
import { timestamp, type Services } from '../services.ts';
import { chooseProofs, missingRecords, orderOf, suitsHttp } from './acme-order.ts';
import { backoff, recordFailure, type OrderStep } from './failures.ts';
import {
  askForDns,
  install,
  issue,
  namesToOrder,
  placeOrder,
  selfSign,
  validate,
  type Work,
} from './order-steps.ts';
import {
  findCertificate,
  getCertificate,
  updateCertificate,
  type CertificateRecord,
} from './queries.ts';

interface Input {
  readonly certificateId: number;
}

type Definition = JobDefinition<Input>;

/** A step whose failure is also kept on the certificate. */
function step(
  label: string,
  name: OrderStep,
  work: (work: Work, certificate: CertificateRecord) => Promise<void>,
): Definition['steps'][number] {
  const run = async (job: JobContext<Input>): Promise<void> => {
    const certificate = await getCertificate(job.db, job.input.certificateId);
    try {
      await work(job, certificate);
    } catch (error) {
      const stillThere = await findCertificate(job.db, certificate.id);
      if (stillThere && !isNoFailure(error)) await recordFailure(job, stillThere, name, error);
      throw error;
    }
  };
  return { label, run };
}

function definition(kind: string, ...steps: Definition['steps']): Definition {
  return {
    kind,
    timeout: 10 * MINUTE,
    steps,
    // The step that stops has already kept or dropped the order.
    cleanUp: () => Promise.resolve(),
  };
}

const installing = step(ORDER_STEPS.install, 'INSTALLATION', install);
const askJob = definition('request-dns-challenge', step(ORDER_STEPS.place, 'ORDER', askForDns));
const signJob = definition(
  'sign-certificate',
  step(ORDER_STEPS.issue, 'ISSUANCE', selfSign),
  installing,
);
const installJob = definition('install-certificate', installing);
const issueJob = definition(
  'issue-certificate',
  step(ORDER_STEPS.place, 'ORDER', placeOrder),
  step(ORDER_STEPS.validate, 'VALIDATION', validate),
  step(ORDER_STEPS.issue, 'ISSUANCE', issue),
  installing,
);

export const CERTIFICATE_JOBS = [askJob, signJob, issueJob, installJob];

/** What keeps a waiting order from going on. Nothing, if its records are there or its names point here now. */
export async function orderObstacles(
  services: Services,
  certificate: CertificateRecord,
): Promise<string[]> {
  const order = orderOf(services, certificate);
  return order && !order.key
    ? missingRecords(services, await chooseProofs(services, certificate, order))
    : [];
}

async function nextJob(services: Services, certificate: CertificateRecord): Promise<Definition> {
  if (certificate.failed_at_step === 'INSTALLATION') return installJob;
  if (certificate.type === 'SELF_SIGNED') return signJob;
  if (certificate.acme_order !== null)
    return (await orderObstacles(services, certificate)).length > 0 ? askJob : issueJob;
  if (certificate.is_wildcard) return askJob;
  const names = await namesToOrder(services, certificate);
  const byHttp = await Promise.all(names.map((name) => suitsHttp(services, certificate, name)));
  return byHttp.every(Boolean) ? issueJob : askJob;
}

/** Takes the order as far as it can go now. Gives the job, which is the one at work if there is one. */
export async function advanceOrder(
  services: Services,
  certificate: CertificateRecord,
): Promise<number> {
  const next = await nextJob(services, certificate);
  const { id, domain, bundle, server_id, failures } = certificate;
  return services.db.transaction().execute(async (db) => {
    // Also takes the row's lock. Should the job be canceled, this is when the next try comes.
    await updateCertificate(db, id, {
      due_at: bundle ? timestamp(services, backoff(failures)) : null,
    });
    const { active_job_id } = await getCertificate(db, id);
    if (active_job_id !== null) return active_job_id;
    const job_id = await enqueueJob({ ...services, db }, next, {
      title: `${bundle ? 'Renew' : 'Order'} the certificate for ${domain}`,
      input: { certificateId: id },
      place: placeOfSitePart(certificate),
      serverId: server_id,
      locks: [],
    });
    await updateCertificate(db, id, { job_id, failure: null, failed_at_step: null });
    return job_id;
  });
}
