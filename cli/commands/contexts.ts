import { NONE, type View } from '../../src/core/views/view.ts';
import { Contexts } from '../../src/terminal/contexts.ts';
import { parameter, type Command } from '../command.ts';
import { OUTPUT_FLAGS, printRows, tell } from '../output/print.ts';

interface ContextRow {
  readonly id: string;
  readonly url: string;
  readonly email: string | null;
  readonly current: boolean;
}

const view: View<ContextRow> = {
  title: 'Contexts',
  purpose: 'The servers that you have signed in to.',
  empty: 'No contexts yet. `panel login` makes one.',
  columns: [
    { label: 'Server', text: (row) => row.url },
    { label: 'User', text: (row) => row.email ?? NONE },
    { label: 'Current', text: (row) => (row.current ? 'current' : ''), tone: () => 'good' },
  ],
};

const NAME = parameter('<name>', "The context's name");

export const commands: Command[] = [
  {
    name: 'context list',
    summary: 'List the contexts',
    parameters: OUTPUT_FLAGS,
    examples: ['panel context list'],
    run(context) {
      const contexts = new Contexts(context.io.env);
      const current = contexts.current()?.name;
      const rows = contexts.all().map(({ name, url, email = null }) => ({
        id: name,
        name,
        url,
        email,
        current: name === current,
      }));
      return printRows(context, { view }, rows);
    },
  },
  {
    name: 'context use',
    summary: 'Make a context the current one',
    parameters: [NAME],
    examples: ['panel context use demo'],
    run({ given, io }) {
      new Contexts(io.env).use(String(given.name));
      tell(io, `The current context is ${String(given.name)}.`);
    },
  },
  {
    name: 'context delete',
    summary: 'Forget a context and its token',
    parameters: [NAME, parameter('--if-exists', 'Succeed if it is gone already')],
    examples: ['panel context delete demo'],
    async run({ given, io }) {
      const [contexts, name] = [new Contexts(io.env), String(given.name)];
      if (contexts.find(name) || !given.ifExists) await contexts.remove(name);
      tell(io, `The context ${name} is forgotten.`);
    },
  },
];
