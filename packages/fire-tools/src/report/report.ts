import type { FireSimulator } from '@orrery/fire-core';
import { type EngineReport, formatNumber, type ReportOptions } from '@orrery/toolkit';
import { adapterOf } from '../gpu/supplier.js';
import { describeView, readFireMap, requireLayer, toFigure } from './fire-map.js';
import { drawFireText } from './map-text.js';

export function reportFire(fire: FireSimulator, { layer, resources }: ReportOptions): EngineReport {
  const gpu = resources.device && adapterOf(resources.device);
  requireLayer(fire.grid.size, layer);
  const { x, y, z } = fire.grid.size;
  return {
    toJson: () => ({
      fire: {
        burning: fire.burningCount,
        burnt: fire.burntCount,
        idle: fire.isIdle,
        size: [x, y, z],
        adapter: gpu?.name,
        software: gpu?.isSoftware,
      },
    }),
    toRows: () => [
      ...(gpu ? [['adapter', `${gpu.name}${gpu.isSoftware ? ' (software, on the CPU)' : ''}`] as const] : []),
      ['grid', `${x} x ${y} x ${z}`],
      ['burning', `${formatNumber(fire.burningCount)} cells`],
      ['burnt', `${formatNumber(fire.burntCount)} cells`],
    ],
    drawText: (terminal) => drawFireText(readFireMap(fire.captureField(), layer), terminal),
    toFigure: () =>
      toFigure(readFireMap(fire.captureField(), layer), `${describeView(layer)} at tick ${fire.tickCount}`),
  };
}
