import { catalogueApi } from '../../src/core/api/catalogue.ts';
import { locationsView, plansView } from '../../src/core/views/catalogue.ts';
import type { Command } from '../command.ts';
import { OUTPUT_FLAGS, printRows } from '../output/print.ts';

export const commands: Command[] = [
  {
    name: 'plans list',
    summary: catalogueApi.plans.summary,
    parameters: OUTPUT_FLAGS,
    examples: ['panel plans list'],
    async run(context) {
      const { client } = await context.session();
      await printRows(context, { view: plansView }, await client.call(catalogueApi.plans, {}));
    },
  },
  {
    name: 'locations list',
    summary: catalogueApi.locations.summary,
    parameters: OUTPUT_FLAGS,
    examples: ['panel locations list'],
    async run(context) {
      const { client } = await context.session();
      await printRows(
        context,
        { view: locationsView },
        await client.call(catalogueApi.locations, {}),
      );
    },
  },
  {
    name: 'local-ca',
    summary: 'Print the certificate of the authority that signs internal addresses',
    parameters: [],
    examples: ['panel local-ca > local-ca.pem'],
    async run(context) {
      const { client } = await context.session();
      context.io.stdout.write((await client.call(catalogueApi.localCa, {})).certificate);
    },
  },
];
