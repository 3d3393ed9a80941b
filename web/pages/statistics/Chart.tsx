import { useEffect, useRef, type ReactNode } from 'react';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { SECOND } from '../../../src/core/rules/dates.ts';
import type { Range } from '../../../src/core/rules/figures.ts';
import { periodLabel, type Measure } from '../../../src/core/views/statistics.ts';
import { NONE } from '../../../src/core/views/view.ts';

const HEIGHT = 170;

type Line<Key> = Pick<Measure, 'label' | 'format'> & { readonly key: Key };

/** A canvas cannot read CSS variables, so the browser is asked what one comes to. */
function colourOf(box: HTMLElement, name: string): string {
  box.style.caretColor = `var(--color-${name})`;
  return getComputedStyle(box).caretColor;
}

/** The legend gives the point under the cursor, and otherwise the newest. */
function legendOf(format: (value: number) => string): uPlot.Series.Value {
  return (plot, _value, series, index) => {
    const value = plot.data[series]?.at(index ?? -1);
    return typeof value === 'number' ? format(value) : NONE;
  };
}

function optionsFor(box: HTMLElement, measure: Line<string>, range: Range): uPlot.Options {
  const [accent, muted, line] = ['accent', 'muted', 'line'].map(
    (name) => () => colourOf(box, name),
  );
  const font = `12px ${getComputedStyle(box).fontFamily}`;
  const axis = { font, stroke: muted, grid: { stroke: line, width: 1 }, ticks: { show: false } };
  const label = (time: number): string => periodLabel(new Date(time * SECOND).toISOString(), range);
  return {
    width: box.clientWidth,
    height: HEIGHT,
    tzDate: (time) => uPlot.tzDate(new Date(time * SECOND), 'UTC'),
    cursor: { y: false, drag: { x: false } },
    padding: [8, 24, 0, 0],
    scales: { y: { range: (_plot, _lowest, highest) => [0, highest || 1] } },
    axes: [
      {
        ...axis,
        size: 30,
        space: 70,
        grid: { show: false },
        incrs: [1, 3, 6, 12, 24, 48, 168, 336]
          .map((hours) => hours * 3600)
          .concat([30, 60, 90, 180].map((days) => days * 86400))
          .filter((step) => range === '24h' || step >= 86400),
        values: (_plot, times) => times.map((time) => label(time).slice(range === '12m' ? 0 : -5)),
      },
      {
        ...axis,
        size: 72,
        // There is no quarter of a request.
        filter: ({ data: [, points = []] }, values) =>
          Array.from(points).every((point) => Number.isInteger(point ?? 0))
            ? values.map((value) => (Number.isInteger(value) ? value : null))
            : values,
        values: (_plot, values: (number | null)[]) =>
          values.map((value) => (value ? measure.format(value) : value)),
      },
    ],
    series: [
      { label: 'UTC', value: legendOf(label) },
      {
        label: measure.label,
        stroke: accent,
        width: 2,
        points: { show: true, size: 5, fill: accent },
        value: legendOf(measure.format),
      },
    ],
  };
}

export function Chart<Key extends string>({
  measure,
  statistics,
}: {
  readonly measure: Line<Key>;
  readonly statistics: {
    readonly range: Range;
    readonly points: readonly ({ time: string } & Record<NoInfer<Key>, number | null>)[];
  };
}): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = ref.current;
    if (!box) return;
    const { points, range } = statistics;
    const plot = new uPlot(
      optionsFor(box, measure, range),
      [
        points.map(({ time }) => Date.parse(time) / SECOND),
        points.map((point) => point[measure.key]),
      ],
      box,
    );
    const watcher = new ResizeObserver(() =>
      plot.setSize({ width: box.clientWidth, height: HEIGHT }),
    );
    watcher.observe(box);
    // The system's theme can change while the page is open.
    const theme = new MutationObserver(() => plot.redraw());
    theme.observe(document.documentElement, { attributeFilter: ['class'] });
    return () => {
      theme.disconnect();
      watcher.disconnect();
      plot.destroy();
    };
  }, [measure, statistics]);
  return (
    <div
      ref={ref}
      role="img"
      aria-label={`${measure.label} over time`}
      className="overflow-hidden text-xs text-muted [&_*]:font-sans [&_.u-legend]:text-xs! [&_.u-marker]:hidden! [&_th]:font-normal!"
    />
  );
}
