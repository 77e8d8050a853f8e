import { type FireCell, FireField, type FireParameters, type FireSimulator } from '@orrery/fire-core';
import type { Wind } from '@orrery/fire-gpu';
import { Int3 } from '@orrery/maths';
import { createFirePainter, type FireChunk, type FireColoring } from '@orrery/sim-drawer';
import {
  type Cells,
  cellsShape,
  type EngineKind,
  type GridKind,
  listCells,
  type Meter,
  needs,
  type OperationTable,
  type Workspace,
} from '@orrery/toolkit';
import { type MemberTarget, memberTarget, toInt3 } from '@orrery/toolkit/shapes';
import { fireOf } from './edits.js';

export interface FireReading {
  sampleFire(args: MemberTarget & Cells): { cells: ((FireCell & { position: Int3 }) | null)[] };
  getFire(args: MemberTarget): { size: Int3; wind: Wind; parameters: FireParameters };
}

export const fireReading: OperationTable<FireReading, Workspace> = {
  sampleFire: {
    description: 'Reads up to 65,536 fire cells: a list of `positions`, or a box.',
    input: () => ({ ...memberTarget(), ...cellsShape() }),
    run(args, { project }) {
      const fire = fireOf(project, args);
      return {
        cells: listCells(args).map((position) =>
          fire.grid.contains(position) ? { position, ...fire.getCell(position) } : null,
        ),
      };
    },
  },
  getFire: {
    description: "Gives the fire's size, wind and parameters.",
    input: memberTarget,
    run(target, { project }) {
      const { grid, wind, parameters } = fireOf(project, target);
      return { size: grid.size, wind, parameters };
    },
  },
};

const ofCell = (key: 'heat' | 'fuel' | 'smoke'): Meter<FireSimulator> => ({
  unit: 'level',
  read: (fire, probe) => fire.getCell(toInt3(needs(probe, 'position')))[key],
});

export const fireProbes: EngineKind<FireSimulator>['probes'] = {
  quantities: {
    heat: /* @__PURE__ */ ofCell('heat'),
    fuel: /* @__PURE__ */ ofCell('fuel'),
    smoke: /* @__PURE__ */ ofCell('smoke'),
    burning: { unit: 'cells', read: (fire) => fire.burningCount },
  },
};

export const fireGrid: GridKind<FireSimulator, FireChunk & FireField> = {
  fields: ['heat', 'fuel', 'water', 'smoke', 'steam', 'ash', 'burning'],
  colorings: ['material', 'heat', 'fuel'],
  chunksOf: (fire) => [{ ...fire.captureField(), position: Int3.create(), origin: Int3.create() }],
  read: (chunk, index, { field }) => Number(FireField.getCell(chunk, index)[field as keyof FireCell]),
  paint: (_, { coloring, axis }) => ({
    painter: createFirePainter({ coloring: coloring as FireColoring }),
    position: axis === 'z' ? 0 : undefined,
  }),
};
