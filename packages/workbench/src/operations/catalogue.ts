import {
  type AnyOperation,
  createEdits,
  type Edits,
  type OperationTable,
  schemaOf,
  type World,
} from '@orrery/scenes/internal';
import * as z from 'zod/mini';
import { type Frames, frames } from '../frames/index.js';
import type { Session } from '../session.js';
import { type EngineReading, engineReading } from './engine-reading.js';
import { type Exports, fileExports } from './exports.js';
import { type GasReading, type GasSelection, gasReading, gasSelection } from './gas-reading.js';
import { type History, history } from './history.js';
import { type Opening, opening } from './opening.js';
import { type Overview, overview } from './overview.js';
import { type ProbeChanges, type ProbeReading, probeChanges, probeReading } from './probes.js';
import { type SandReading, sandReading } from './sand.js';
import { type Saving, saving } from './saving.js';
import { type Time, time } from './time.js';

export interface OperationSummary {
  readonly op: string;
  readonly description: string;
  /** An `edit` changes the world and is recorded, a `control` changes the project, and a `read` changes nothing. */
  readonly effect: 'edit' | 'control' | 'read';
  /** The JSON Schema of its arguments. */
  readonly schema: object;
}

interface Help {
  listOperations(): { operations: OperationSummary[] };
}

/** Every operation, as a method from its arguments to its result. */
export interface Operations
  extends Opening,
    Saving,
    Time,
    History,
    Overview,
    Help,
    Edits,
    GasSelection,
    GasReading,
    EngineReading,
    SandReading,
    ProbeChanges,
    ProbeReading,
    Exports,
    Frames {}

export interface Entry {
  readonly operation: AnyOperation<never>;
  readonly effect: OperationSummary['effect'];
  run(args: never, session: Session, label: string | undefined): unknown;
}

type Table<Target> = Readonly<Record<string, AnyOperation<Target>>>;

function entriesOf(effect: 'control' | 'read', table: Table<Session>): [string, Entry][] {
  return Object.entries(table).map(([op, operation]) => [op, { operation, effect, run: operation.run }]);
}

function editEntries(table: Table<World>): [string, Entry][] {
  return Object.entries(table).map(([op, operation]) => {
    const run: Entry['run'] = async (args, { project }, label) => {
      const result = await project.edit(() => operation.run(args, project));
      if (label !== undefined) project.names.add(label, result);
      return result;
    };
    return [op, { operation, effect: 'edit', run }];
  });
}

export function createCatalogue(): Readonly<Record<string, Entry>> {
  const help: OperationTable<Help, Session> = {
    listOperations: {
      description: 'Lists every operation, with the JSON Schema of its arguments.',
      input: () => ({}),
      run: () => ({
        operations: Object.entries(catalogue).map(([op, { operation, effect }]) => ({
          op,
          description: operation.description,
          effect,
          schema: { ...z.toJSONSchema(schemaOf(operation), { unrepresentable: 'any' }) },
        })),
      }),
    },
  };
  const readings = {
    ...overview,
    ...help,
    ...history,
    ...gasReading,
    ...engineReading,
    ...sandReading,
    ...probeReading,
  };
  const catalogue: Record<string, Entry> = Object.fromEntries([
    ...entriesOf('control', { ...opening, ...time, ...gasSelection, ...probeChanges }),
    ...editEntries(createEdits()),
    ...entriesOf('read', { ...readings, ...saving, ...fileExports, ...frames }),
  ]);
  return catalogue;
}
