import type { AtmosWorld, ChunkSnapshot } from '@orrery/api';
import { show } from '@orrery/runtime/engine';
import { createGasPainter, type GasColoring, gasQuantities, measureGas } from '@orrery/sim-drawer';
import { roundRange } from '@orrery/sim-drawer/core';
import { type GridKind, refuse } from '@orrery/toolkit';
import { name } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { createRoomPainter, numberRooms } from '../rooms/room-colors.js';
import { gasTarget, simulationOf } from '../targets.js';
import { roomiestPlane } from './plane.js';

export const gasGrid: GridKind<AtmosWorld, ChunkSnapshot> = {
  input: () => ({ ...gasTarget(), gas: z.optional(name()) }),
  fields: ['pressure', 'temperature', 'moles', 'classification', 'windX', 'windY', 'windZ'],
  colorings: ['pressure', 'temperature', 'gas', 'wind', 'classification', 'sleep', 'room'],
  chunksOf(_, request, world) {
    const simulation = simulationOf(world, request);
    if (request.gas !== undefined && !simulation.config.gases.get(request.gas))
      refuse(`there is no gas ${show(request.gas)}`, 'unknown-gas');
    const chunks = simulation.chunks.map((chunk) => simulation.getChunkSnapshot(chunk));
    return 'coloring' in request && request.coloring === 'room'
      ? chunks.map(numberRooms(simulation))
      : chunks;
  },
  read(chunk, index, { field, gas }) {
    if (field === 'moles') return (gas === undefined ? chunk.totalMoles : chunk.moles[gas])?.[index] ?? 0;
    if (field === 'pressure' || field === 'temperature' || field === 'classification')
      return chunk[field][index]!;
    return chunk.wind[3 * index + 'XYZ'.indexOf(field.at(-1)!)]!;
  },
  paint(chunks, { axis, gas, range, ...request }) {
    if (request.coloring === 'room')
      return { painter: createRoomPainter(), position: roomiestPlane(chunks, axis) };
    const coloring = request.coloring as GasColoring;
    if (coloring === 'gas' && gas === undefined) refuse('the colouring "gas" needs a gas');
    if (!range && coloring !== 'classification' && coloring !== 'sleep') {
      const { min = 0, max = 0 } = measureGas(chunks, coloring, gas) ?? {};
      range = roundRange(
        { min: coloring === 'temperature' ? min : 0, max },
        gasQuantities[coloring].leastSpan,
      );
    }
    return { painter: createGasPainter({ coloring, gas, range }), position: roomiestPlane(chunks, axis) };
  },
};
