import * as z from 'zod';
import { CONTENT_TYPES, RANGES } from '../rules/figures.ts';
import { id, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { one, plain } from './output.ts';

const count = z.number();
const measure = (text: string): z.ZodNullable<z.ZodNumber> =>
  z.number().nullable().describe(`${text}. Null if nothing was measured`);

const figures = z.object({
  requests: count,
  dynamicRequests: count.describe('Those that PHP answered'),
  bandwidth: count.describe('Bytes sent, with headers'),
  ttfb: measure('The mean time to the first byte at the edge, in ms'),
  hits: count,
  misses: count,
  bypasses: count,
  hitRate: measure('Percent of all requests'),
  storage: measure('Files and databases in MB, at the end'),
  uptime: measure('Percent of probes'),
  html: count,
  css: count,
  js: count,
  image: count,
  font: count,
  json: count,
  other: count,
});

const range = oneOf(RANGES);
const statistics = z.object({
  range,
  totals: figures,
  points: z.array(figures.extend({ time: z.string() })),
  uptime: measure('Over 30 days, whatever the range'),
});
const siteFigures = figures.extend({ id: z.int(), title: z.string() });

const allowance = z.object({
  used: count,
  left: count.describe('For the whole Bolt'),
  available: count.describe('-1 for unlimited'),
  percent_used: count,
  threshold_warning: z.boolean().describe('The Bolt has used 80% or more'),
  limit_reached: z.boolean().describe('The Bolt has used all of it'),
});
const usage = z.object({
  id: z.int(),
  billing_period: z.object({ from: z.string(), to: z.string() }),
  storage: allowance.describe('In MB'),
  dynamic_requests: allowance,
  memory_limit: z.object({ used: count, available: count }),
  site_limits: z
    .object({
      memory: count.describe('MB'),
      cpu: count.describe('Percent of one core'),
      processes: count,
      database_connections: count.describe('For each database'),
    })
    .describe("The site's own, or for a Bolt those that its plan gives each. -1 for unlimited"),
});

export type Figures = z.output<typeof figures>;
export type Statistics = z.output<typeof statistics>;
export type SiteFigures = z.output<typeof siteFigures>;
export type Usage = z.output<typeof usage>;

export const METRIC_MEMBERS = {
  ttfb: ['ttfb'],
  storage: ['storage'],
  'dynamic-requests': ['dynamicRequests'],
  'content-types': CONTENT_TYPES,
  cache: ['hitRate', 'hits', 'misses', 'bypasses'],
} as const satisfies Record<string, readonly (keyof Figures)[]>;

export type Metric = keyof typeof METRIC_MEMBERS;

const read = { method: 'GET', danger: 'read', topics: ['sites'] } as const;
const ofSite = { ...read, access: { for: 'site', needs: 'site.read' } } as const;
const ofBolt = { ...read, access: { for: 'bolt', needs: 'site.read' } } as const;
const span = z.object({ range: range.default('24h') });

export const statisticsApi = {
  ofSite: operation({
    ...ofSite,
    id: 'statistics.ofSite',
    summary: "Show a site's statistics",
    path: 'environments/{siteId}/statistics',
    input: span.extend({ siteId: id }),
    output: plain(statistics),
  }),
  ofBolt: operation({
    ...ofBolt,
    id: 'statistics.ofBolt',
    summary: "Show a Bolt's statistics, and each site's part",
    path: 'bolts/{boltId}/statistics',
    input: span.extend({ boltId: id }),
    output: plain(statistics.extend({ sites: z.array(siteFigures) })),
  }),
  metric: operation({
    ...ofBolt,
    id: 'statistics.metric',
    summary: "Show one of a Bolt's statistics over time",
    path: 'bolts/{boltId}/statistics/{metric}',
    input: span.extend({
      boltId: id,
      metric: oneOf(['ttfb', 'storage', 'dynamic-requests', 'content-types', 'cache']),
    }),
    output: plain(
      z.object({
        range,
        totals: figures.partial(),
        points: z.array(figures.partial().extend({ time: z.string() })),
      }),
    ),
  }),
  metricBySite: operation({
    ...ofBolt,
    id: 'statistics.metricBySite',
    summary: "Show one of a Bolt's statistics for each site",
    path: 'bolts/{boltId}/statistics/environments/{metric}',
    input: span.extend({ boltId: id, metric: oneOf(['ttfb', 'storage', 'dynamic-requests']) }),
    output: plain(z.array(figures.partial().extend({ id: z.int(), title: z.string() }))),
  }),
  siteUsage: operation({
    ...ofSite,
    id: 'statistics.siteUsage',
    summary: "Show a site's billable usage this month",
    path: 'environments/{siteId}/usage',
    input: z.object({ siteId: id }),
    output: one({ type: 'environment_usage', schema: usage }),
  }),
  boltUsage: operation({
    ...read,
    id: 'statistics.boltUsage',
    summary: "Show a Bolt's billable usage this month",
    path: 'bolts/{boltId}/usage',
    access: { for: 'bolt', needs: 'bolt.read' },
    input: z.object({ boltId: id }),
    output: one({ type: 'bolt_usage', schema: usage }),
  }),
};
