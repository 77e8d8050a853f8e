import { Button, formatNumber } from '@orrery/toolkit/view';
import type { WorkbenchResult } from '@orrery/workbench/core';
import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type UPlot from 'uplot';
import { cssColor, probeColor } from '../../world/marks.js';
import { useSession } from '../context.js';

type Trace = WorkbenchResult<'readProbes'>['probes'][number] & { readonly color: string };

const FONT = '11px system-ui, sans-serif';
const AXIS = { stroke: '#9ba3b8', font: FONT, grid: { stroke: '#262b39', width: 1 }, ticks: { show: false } };

const TICK_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((size) => [size, 2 * size, 5 * size]);

/** The unit that is shown, and how many of the probe's make one. */
const shownUnit = (unit: string): [symbol: string, size: number] =>
  unit === 'Pa' ? ['kPa', 1000] : [unit, 1];

/** Ticks that were never sampled are gaps, and a reading between two gaps has no line to show it. */
function findLoneReadings({ data }: UPlot, series: number): number[] {
  const isRead = (at: number): boolean => typeof data[series]![at] === 'number';
  return [...data[0].keys()].filter((at) => isRead(at) && !isRead(at - 1) && !isRead(at + 1));
}

function drawPresent(plot: UPlot, tick: number): void {
  const { ctx, bbox } = plot;
  const x = plot.valToPos(tick, 'x', true);
  ctx.fillStyle = '#e6e8ef';
  if (x >= bbox.left && x <= bbox.left + bbox.width)
    ctx.fillRect(Math.round(x), bbox.top, devicePixelRatio, bbox.height);
}

/** The traces of one unit against ticks. A click goes to that tick. */
function Plot({
  unit,
  traces,
  fromTick,
  step,
}: {
  readonly unit: string;
  readonly traces: readonly Trace[];
  readonly fromTick: number;
  readonly step: number;
}): JSX.Element {
  const session = useSession();
  const element = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<UPlot>();
  const [symbol, size] = shownUnit(unit);
  const colors = traces.map(({ color }) => color);

  useLayoutEffect(() => {
    const parent = element.current!;
    const sizeOf = (): { width: number; height: number } => ({
      width: parent.clientWidth,
      height: parent.clientHeight,
    });
    let created: UPlot | undefined;
    let isGone = false;
    const observer = new ResizeObserver(() => created?.setSize(sizeOf()));
    observer.observe(parent);
    // On demand, because uPlot looks at the page as it loads.
    void session.activity.during(async () => {
      const { default: Chart } = await import('uplot');
      if (isGone) return;
      const options: UPlot.Options = {
        ...sizeOf(),
        padding: [8, 14, 0, 0],
        legend: { show: false },
        cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
        scales: { x: { time: false, range: (_, min, max) => [min, Math.max(max, min + 10)] } },
        axes: [
          { ...AXIS, size: 20, gap: 4, incrs: TICK_STEPS },
          { ...AXIS, size: 46, space: 24, values: (_, ticks) => ticks.map((tick) => formatNumber(tick, 6)) },
        ],
        series: [
          {},
          ...colors.map((stroke) => ({
            stroke,
            width: 2,
            points: { show: false, size: 4, fill: stroke, filter: findLoneReadings },
          })),
        ],
        hooks: { draw: [(drawn) => drawPresent(drawn, session.project.peek()?.tick ?? 0)] },
      };
      const chart = new Chart(options, [[], ...colors.map(() => [])], parent);
      chart.over.addEventListener('click', ({ offsetX }) =>
        session.playback.scrub(Math.round(chart.posToVal(offsetX, 'x'))),
      );
      created = chart;
      setPlot(chart);
    });
    return () => {
      isGone = true;
      observer.disconnect();
      created?.destroy();
    };
  }, [session]);

  useLayoutEffect(() => {
    const ticks = Array.from(traces[0]!.values, (_, at) => fromTick + at * step);
    plot?.setData([
      ticks,
      ...traces.map(({ values }) =>
        Array.from(values, (value) => (Number.isNaN(value) ? null : value / size)),
      ),
    ]);
  });

  return (
    <figure class="plot" aria-label={`Plot in ${symbol}`}>
      <figcaption class="muted">{symbol} by tick</figcaption>
      <div ref={element} />
    </figure>
  );
}

export function ProbePlots(): JSX.Element {
  const session = useSession();
  const { fromTick, step, probes } = session.probes.readings.value;
  const traces = probes.map((probe, index) => ({ ...probe, color: cssColor(probeColor(index)) }));
  if (traces.length === 0)
    return <p class="empty">Pin a probe on a voxel or a body, and its readings are plotted here.</p>;
  return (
    <div class="probes">
      <ul aria-label="Probes">
        {traces.map((trace) => {
          const { name, color, unit, value } = trace;
          const [symbol, size] = shownUnit(unit);
          return (
            <li key={name} class="row">
              <span class="swatch" style={{ background: color }} />
              <span class="spacer clipped">
                {name} <b>{value === undefined ? '–' : `${formatNumber(value / size)} ${symbol}`}</b>
                <br />
                <span class="muted">{session.probes.describe(trace)}</span>
              </span>
              <Button
                label={`Remove probe ${name}`}
                icon={X}
                hidesLabel
                onClick={() => session.perform({ op: 'removeProbe', name })}
              />
            </li>
          );
        })}
      </ul>
      {[...new Set(traces.map(({ unit }) => unit))].map((unit) => {
        const ofUnit = traces.filter((trace) => trace.unit === unit);
        // A plot's series are fixed, so other traces need another plot.
        return (
          <Plot
            key={`${unit} ${ofUnit.map(({ color }) => color)}`}
            unit={unit}
            traces={ofUnit}
            fromTick={fromTick}
            step={step}
          />
        );
      })}
    </div>
  );
}
