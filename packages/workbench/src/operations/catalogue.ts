import { OrreryError, show } from '@orrery/runtime/engine';
import type { OperationTable, Operations as PluginOperations, World } from '@orrery/toolkit';
import { type AnyOperation, type CommandEdits, schemaOf, type Tools } from '@orrery/toolkit/host';
import * as z from 'zod/mini';
import type { EditOptions } from '../project/project.js';
import type { Session } from '../session.js';
import { type Branching, branching } from './branching.js';
import { type Exports, fileExports } from './exports.js';
import { type Frames, frames } from './frames.js';
import { type History, history } from './history.js';
import { type Opening, opening } from './opening.js';
import { type Overview, overview } from './overview.js';
import { type ProbeChanges, type ProbeReading, probeChanges, probeReading } from './probes.js';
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

/** Every operation, as a method from its arguments to its result: the workbench's own, and those of plug-ins. */
export interface Operations
  extends Opening,
    Saving,
    Time,
    Branching,
    History,
    Overview,
    Help,
    CommandEdits,
    ProbeChanges,
    ProbeReading,
    Exports,
    Frames,
    PluginOperations {}

/** What any edit takes beside its arguments. */
export interface EditExtras extends EditOptions {
  /** Names what the edit creates, for use in place of its id. */
  readonly label?: string | undefined;
}

export interface Entry {
  readonly operation: AnyOperation<never>;
  readonly effect: OperationSummary['effect'];
  run(args: never, session: Session, extras: EditExtras): unknown;
}

type Table<Target> = Readonly<Record<string, AnyOperation<Target>>>;

function entriesOf(effect: 'control' | 'read', table: Table<Session>): [string, Entry][] {
  return Object.entries(table).map(([op, operation]) => [op, { operation, effect, run: operation.run }]);
}

function editEntries(table: Table<World>): [string, Entry][] {
  return Object.entries(table).map(([op, operation]) => {
    const run: Entry['run'] = async (args, { project }, { label, ...options }) => {
      const result = await project.edit(op, () => operation.run(args, project), options);
      if (label !== undefined) project.names.add(label, result);
      return result;
    };
    return [op, { operation, effect: 'edit', run }];
  });
}

export function createCatalogue(tools: Tools): Readonly<Record<string, Entry>> {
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
  const entries = [
    ...entriesOf('control', { ...opening(tools), ...time(tools), ...branching, ...probeChanges(tools) }),
    ...entriesOf('control', tools.controls),
    ...editEntries(tools.edits),
    ...entriesOf('read', {
      ...overview,
      ...help,
      ...history,
      ...probeReading,
      ...saving,
      ...fileExports(tools),
      ...frames(tools),
    }),
    ...entriesOf('read', tools.readings),
  ];
  const catalogue: Record<string, Entry> = Object.fromEntries(entries);
  for (const [op] of entries.filter(([op, entry]) => catalogue[op] !== entry))
    throw new OrreryError(
      'duplicate',
      'Workbench',
      `a plug-in has the operation ${show(op)}, which is the workbench's own. Rename it.`,
    );
  return catalogue;
}
