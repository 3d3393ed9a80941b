// Prometheus' text format, version 0.0.4.

export const EXPOSITION_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

export type Labels = Readonly<Record<string, string | number>>;

export interface Sample {
  readonly value: number;
  readonly labels?: Labels;
  /** As `_bucket`, for the parts of a histogram. */
  readonly suffix?: string;
}

export interface Metric {
  readonly name: string;
  readonly help: string;
  readonly type: 'gauge' | 'counter' | 'histogram';
  readonly samples: readonly Sample[];
}

export function gauge(name: string, help: string, samples: number | readonly Sample[]): Metric {
  return {
    name,
    help,
    type: 'gauge',
    samples: typeof samples === 'number' ? [{ value: samples }] : samples,
  };
}

function labelText(labels: Labels = {}): string {
  const pairs = Object.entries(labels).map(
    ([name, value]) => `${name}="${`${value}`.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
  );
  return pairs.length > 0 ? `{${pairs.join(',')}}` : '';
}

export function exposition(metrics: readonly Metric[]): string {
  const lines = metrics.flatMap(({ name, help, type, samples }) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...samples.map(
      ({ suffix = '', labels, value }) => `${name}${suffix}${labelText(labels)} ${value}`,
    ),
  ]);
  return `${lines.join('\n')}\n`;
}

/** Counts values by size, for each set of labels. */
export class Histogram {
  private readonly series = new Map<
    string,
    { labels: Labels; atMost: number[]; count: number; sum: number }
  >();

  constructor(
    private readonly name: string,
    private readonly help: string,
    private readonly bounds: readonly number[],
  ) {}

  observe(labels: Labels, value: number): void {
    const key = Object.values(labels).join(' ');
    const series = this.series.get(key) ?? { labels, atMost: [], count: 0, sum: 0 };
    this.series.set(key, series);
    series.atMost = this.bounds.map(
      (bound, at) => (series.atMost[at] ?? 0) + Number(value <= bound),
    );
    series.count += 1;
    series.sum += value;
  }

  metric(): Metric {
    const samples = [...this.series.values()].flatMap(({ labels, atMost, count, sum }) => [
      ...[...atMost, count].map((value, at) => ({
        suffix: '_bucket',
        labels: { ...labels, le: this.bounds[at] ?? '+Inf' },
        value,
      })),
      { suffix: '_sum', labels, value: sum },
      { suffix: '_count', labels, value: count },
    ]);
    return { name: this.name, help: this.help, type: 'histogram', samples };
  }
}
