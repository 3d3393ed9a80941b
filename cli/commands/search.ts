import { searchApi } from '../../src/core/api/search.ts';
import { searchView } from '../../src/core/views/search.ts';
import { parameter, type Command } from '../command.ts';
import { OUTPUT_FLAGS, printRows } from '../output/print.ts';

export const commands: Command[] = [
  {
    name: 'search',
    summary: searchApi.everywhere.summary,
    parameters: [parameter('<text...>', 'A part of a name'), ...OUTPUT_FLAGS],
    examples: ['panel search shop'],
    async run(context) {
      const { client } = await context.session();
      const q = (context.given.text as string[]).join(' ');
      await printRows(
        context,
        { view: searchView },
        await client.call(searchApi.everywhere, { q }),
      );
    },
  },
];
