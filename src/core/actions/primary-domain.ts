import { domainsApi } from '../api/domains.ts';
import { sitesApi } from '../api/sites.ts';
import { action } from './action.ts';
import { domainSubject } from './domains.ts';

export const makePrimary = action({
  id: 'domains.makePrimary',
  label: 'Make primary domain',
  operation: domainsApi.makePrimary,
  subject: domainSubject,
  fields: [],
  command: { name: 'sites make-primary', arguments: ['domainId'] },
  example: {},
  confirm: ({ name, environmentTitle, readonly, certificates }) => ({
    question: `WordPress's address and the links in its content become ${name}${
      readonly || certificates.length > 0 ? '' : ', over plain HTTP since it has no certificate yet'
    }. ${environmentTitle} shows a maintenance page meanwhile. Go on?`,
  }),
  reload: (client, _job, domain) => client.call(sitesApi.show, { siteId: domain.environmentId }),
  success: (_job, domain) => `${domain.name} is the primary domain of ${domain.environmentTitle}.`,
});
