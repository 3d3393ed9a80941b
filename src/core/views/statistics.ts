import type { Choice } from '../actions/action.ts';
import type { Figures, SiteFigures, Statistics, Usage } from '../api/statistics.ts';
import { formatDate, formatDateTime } from '../rules/dates.ts';
import { CONTENT_TYPES, type Range } from '../rules/figures.ts';
import { NEARLY_FULL } from '../rules/thresholds.ts';
import { formatBytes, formatLimit, formatStorage, UNLIMITED } from '../rules/units.ts';
import { NONE, type Column, type View } from './view.ts';

export const RANGE_CHOICES: readonly (Choice & { value: Range })[] = [
  { value: '24h', label: '24 hours' },
  { value: '7d', label: '7 days' },
  { value: '30d', label: '30 days' },
  { value: '12m', label: '12 months' },
];

/** One figure, as a chart, a sparkline or a column shows it. */
export interface Measure extends Column<Figures> {
  readonly key: keyof Figures;
  format(value: number): string;
}

function measure(
  key: keyof Figures,
  label: string,
  format: (value: number) => string = formatLimit,
): Measure {
  return {
    key,
    label,
    format,
    text: (figures) => (figures[key] === null ? NONE : format(figures[key])),
  };
}

function percent(value: number): string {
  return `${value}%`;
}

export const MEASURES = [
  measure('requests', 'Requests'),
  measure('dynamicRequests', 'Dynamic'),
  measure('hitRate', 'Cache hits', percent),
  measure('ttfb', 'TTFB', (value) => `${value} ms`),
  measure('bandwidth', 'Sent', formatBytes),
  measure('storage', 'Storage', formatStorage),
] as const;

const TYPE_LABELS = {
  html: 'HTML',
  css: 'CSS',
  js: 'JavaScript',
  image: 'Images',
  font: 'Fonts',
  json: 'JSON',
  other: 'Other',
};

export const TYPE_MEASURES = CONTENT_TYPES.map((type) => measure(type, TYPE_LABELS[type]));

export const UPTIME_LABEL = 'Uptime, 30 days';

export function uptimeText({ uptime }: Pick<Statistics, 'uptime'>): string {
  return uptime === null ? 'not measured yet' : percent(uptime);
}

export function periodLabel(time: string, range: Range): string {
  return range === '24h' ? formatDateTime(time) : time.slice(0, range === '12m' ? 7 : 10);
}

export const siteFiguresView: View<SiteFigures> = {
  title: 'By site',
  purpose: "Each site's part.",
  empty: 'No sites yet.',
  columns: [{ label: 'Site', text: ({ title }) => title }, ...MEASURES],
};

function allowanceColumn(
  label: string,
  key: 'storage' | 'dynamic_requests',
  format: (value: number) => string,
): Column<Usage> & { readonly key: typeof key } {
  return {
    key,
    label,
    text: ({ [key]: { used, available } }) => `${format(used)} of ${format(available)}`,
  };
}

export const ALLOWANCES = [
  allowanceColumn('Storage', 'storage', formatStorage),
  allowanceColumn('Dynamic requests', 'dynamic_requests', formatLimit),
] as const;

function siteLimitsText({ memory, cpu, processes }: Usage['site_limits']): string {
  const limits = [
    [memory, ' MB of memory'],
    [cpu, '% of a core'],
    [processes, ' processes'],
  ] as const;
  const set = limits.filter(([limit]) => limit !== UNLIMITED);
  return set.map(([limit, unit]) => `${limit}${unit}`).join(', ') || formatLimit(UNLIMITED);
}

/** Its first sentence fits on the one line that the TUI has for it. */
function usageNotice(usage: Usage): string | null {
  const share = (amount: string, isFull: boolean): string[] => {
    const names = ALLOWANCES.filter(
      ({ key }) => usage[key].threshold_warning && usage[key].limit_reached === isFull,
    ).map(({ label }) => label.toLowerCase());
    return names.length > 0 ? [`${amount} of its ${names.join(' and ')}`] : [];
  };
  const shares = [...share('all', true), ...share(`at least ${NEARLY_FULL}%`, false)];
  const outcome = usage.storage.limit_reached ? ' Nothing more can be added.' : '';
  return shares.length > 0 ? `The Bolt has used ${shares.join(' and ')}.${outcome}` : null;
}

export const usageView: View<Usage> = {
  title: 'Billable usage',
  purpose: "What counts towards the Bolt's plan. Cached requests do not.",
  empty: NONE,
  columns: [
    {
      label: 'Period',
      text: ({ billing_period: { from, to } }) => `${formatDate(from)} to ${formatDate(to)}`,
    },
    ...ALLOWANCES,
    {
      label: 'PHP memory',
      text: ({ memory_limit: { used, available } }) =>
        `${used > 0 ? `Set to ${used} MB. ` : ''}The plan includes ${available} MB`,
    },
    { label: 'Site limits', text: ({ site_limits }) => siteLimitsText(site_limits) },
    {
      label: 'Connections',
      text: ({ site_limits }) =>
        `${formatLimit(site_limits.database_connections)} for each database`,
    },
  ],
  notice: usageNotice,
};
