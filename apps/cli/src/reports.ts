import type { Simulation, Stack } from '@orrery/runtime';
import { type EngineKind, type EngineReport, plain, type ReportOptions } from '@orrery/toolkit';
import { kindOf, type Tools } from '@orrery/toolkit/host';
import { toJsonValue } from './saves/describe.js';

/** For an engine whose plug-in has no report of its own. */
function reportFigures(engine: Simulation, observe: NonNullable<EngineKind['observe']>): EngineReport {
  const measure = (): object => observe(engine, () => {});
  const format = (value: unknown): string => plain(JSON.stringify(toJsonValue(value)));
  return {
    toJson: () => ({ [engine.info.kind]: toJsonValue(measure()) }),
    toRows: () => Object.entries(measure()).map(([name, value]) => [name, format(value)]),
  };
}

/** One for the first engine of each kind, in the order of the plug-ins. */
export function reportsOn(stack: Stack, tools: Tools, options: ReportOptions): EngineReport[] {
  return Object.keys(tools.engines).flatMap((kind) => {
    const engine = stack.engines.find(({ simulation }) => simulation.info.kind === kind)?.simulation;
    if (!engine) return [];
    const { report, observe } = kindOf(tools, engine.info);
    return report?.(engine, options) ?? (observe ? reportFigures(engine, observe) : []);
  });
}
