import type { Subject } from '../../src/core/actions/action.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { oneOf, parseInput } from '../../src/core/api/inputs.ts';
import { statisticsApi, type Figures, type Statistics } from '../../src/core/api/statistics.ts';
import type { Client } from '../../src/core/client/client.ts';
import { RANGES, type Range } from '../../src/core/rules/figures.ts';
import {
  MEASURES,
  periodLabel,
  siteFiguresView,
  TYPE_MEASURES,
  UPTIME_LABEL,
  uptimeText,
  usageView,
} from '../../src/core/views/statistics.ts';
import { parameter, type Command, type CommandContext, type Parameter } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import {
  OUTPUT_FLAGS,
  printCells,
  printData,
  printRow,
  printRows,
  tell,
  wantsData,
} from '../output/print.ts';
import type { Cell } from '../output/table.ts';

const RANGE_FLAG = parameter('--range <range>', 'How far back. Default: 24h', RANGES);

function rangeOf({ given }: CommandContext): Range | undefined {
  return given.range === undefined ? undefined : parseInput(oneOf(RANGES), given.range);
}

async function printStatistics(context: CommandContext, statistics: Statistics): Promise<void> {
  if (wantsData(context)) return printData(context, statistics);
  const { range, points, totals } = statistics;
  const row = (label: string, figures: Figures): Cell[] => [
    { text: label, dim: true },
    ...MEASURES.map((column) => ({ text: column.text(figures) })),
  ];
  await printCells(
    context.io,
    [...points.map((point) => row(periodLabel(point.time, range), point)), row('Total', totals)],
    ['UTC', ...MEASURES.map(({ label }) => label.toUpperCase())],
  );
  tell(context.io, TYPE_MEASURES.map((type) => `${type.label} ${type.text(totals)}`).join(', '));
  tell(context.io, `${UPTIME_LABEL}: ${uptimeText(statistics)}`);
}

function about<Row>(
  name: string,
  subject: Subject<Row>,
  summary: string,
  flags: Parameter[],
  run: (context: CommandContext, client: Client, id: number) => Promise<void>,
): Command {
  return {
    name,
    summary,
    parameters: [...subjectParameters(subject, true), ...flags, ...OUTPUT_FLAGS],
    examples: [
      `panel ${name} my-shop`,
      `panel ${name} my-shop${flags.length > 0 ? ' --range 30d' : ''} --json`,
    ],
    run: async (context) =>
      run(
        context,
        (await context.session()).client,
        subject.idOf(await resolveTarget(context, subject)),
      ),
  };
}

export const commands: Command[] = [
  about(
    'sites stats',
    siteSubject,
    statisticsApi.ofSite.summary,
    [RANGE_FLAG],
    async (context, client, siteId) =>
      printStatistics(
        context,
        await client.call(statisticsApi.ofSite, { siteId, range: rangeOf(context) }),
      ),
  ),
  about(
    'bolts stats',
    boltSubject,
    statisticsApi.ofBolt.summary,
    [RANGE_FLAG, parameter('--by-site', 'A row for each site, not for each period')],
    async (context, client, boltId) => {
      const statistics = await client.call(statisticsApi.ofBolt, {
        boltId,
        range: rangeOf(context),
      });
      return context.given.bySite
        ? printRows(context, { view: siteFiguresView }, statistics.sites)
        : printStatistics(context, statistics);
    },
  ),
  about(
    'sites usage',
    siteSubject,
    statisticsApi.siteUsage.summary,
    [],
    async (context, client, siteId) =>
      printRow(
        context,
        { view: usageView },
        await client.call(statisticsApi.siteUsage, { siteId }),
      ),
  ),
  about(
    'bolts usage',
    boltSubject,
    statisticsApi.boltUsage.summary,
    [],
    async (context, client, boltId) =>
      printRow(
        context,
        { view: usageView },
        await client.call(statisticsApi.boltUsage, { boltId }),
      ),
  ),
];
