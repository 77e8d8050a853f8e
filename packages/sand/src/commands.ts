import {
  type EngineRules,
  IdPool,
  OrreryError,
  requireBoolean,
  requireName,
  requireNumber,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import {
  CHANGE_KEYS,
  changeBody,
  createBodyState,
  type SandBodyChanges,
  type SandBodyOptions,
} from './bodies/body-state.js';
import { intersect, RECT_KEYS, requireRect, type SandRect } from './cells/rect.js';
import { resolveBlueprint, type SandBlueprint } from './edits/blueprint.js';
import { PAINTER_METHODS } from './edits/editor.js';
import type { ScheduledEdit } from './edits/edits.js';
import { MAX_RATE, ProtectedRegion } from './edits/protection.js';
import { requirePoint } from './edits/shapes.js';
import { createIdentity } from './handles.js';
import { pieceCommands } from './pieces/commands.js';
import type { Parts } from './state/parts.js';
import { checkRequest, requireBudget, type SandRequest } from './stepping/schedule.js';
import { requireWind } from './stepping/stepper.js';

type Commands = EngineRules['commands'];

function requireLive<T>(operation: string, noun: string, items: ReadonlyMap<number, T>, id: number): T {
  const item = items.get(id);
  if (item) return item;
  throw new OrreryError(`unknown-${noun}`, operation, `there is no ${noun} with the id ${show(id)}.`);
}

function editCommands(parts: Parts): Commands {
  const run = (key: string, args: unknown): unknown => parts.edits.run(key, args);
  return {
    ...Object.fromEntries(PAINTER_METHODS.map((name) => [name, (args: unknown) => run(name, args)])),
    edit: (edit: Omit<ScheduledEdit, 'tick'>) =>
      run(requireOptions('edit', edit, ['key', 'args']).key, edit.args),
    schedule: (edit: ScheduledEdit) => parts.edits.schedule(edit),
  };
}

function steppingCommands(parts: Parts): Commands {
  const { schedule } = parts;
  return {
    setWind(args: { wind: number }) {
      parts.wind = requireWind('setWind', args?.wind);
    },
    setMaxChunksPerTick(args: { chunks: number | null }) {
      schedule.maxChunksPerTick = requireBudget('setMaxChunksPerTick', args?.chunks);
    },
    requestChunks(request: SandRequest) {
      schedule.request(
        checkRequest('requestChunks', requireOptions('requestChunks', request, [...RECT_KEYS, 'key'])),
      );
    },
    releaseChunks: (args: { key: string }) =>
      schedule.release(requireName('releaseChunks', 'key', args?.key)),
  };
}

function bodyCommands(parts: Parts): Commands {
  const { bodies, grid, slots } = parts;
  return {
    createBody(options: SandBodyOptions) {
      const body = createBodyState('createBody', options, grid.config.extent);
      body.key = parts.bodyHandles.requireFreeKey('createBody', options.key);
      body.id = parts.bodyIds.allocate();
      body.identity = createIdentity(body.id, grid.tickCount, body);
      bodies.set(body.id, body);
      slots.bodies.markChanged();
      return body.id;
    },
    setBody(args: SandBodyChanges & { id: number }) {
      const body = requireLive(
        'setBody',
        'body',
        bodies,
        requireOptions('setBody', args, [...CHANGE_KEYS, 'id']).id,
      );
      const changed = changeBody('setBody', body, args, grid.config.extent);
      // A game may repeat the same input in every tick, which must not keep the body awake.
      if ((Object.keys(body) as (keyof typeof body)[]).every((key) => body[key] === changed[key])) return;
      const isMoved = changed.x !== body.x || changed.y !== body.y;
      if (isMoved) parts.bodyTeleports.note(IdPool.slotOf(body.id));
      bodies.set(body.id, {
        ...changed,
        isSleeping: false,
        ...(isMoved && { isOnFloor: false, stepOffset: 0 }),
      });
      slots.bodies.markChanged();
    },
    destroyBody(args: { id: number }) {
      const { id } = requireLive('destroyBody', 'body', bodies, args?.id);
      bodies.delete(id);
      parts.bodyIds.free(id);
      slots.bodies.markChanged();
    },
  };
}

function regionCommands(parts: Parts): Commands {
  const { regions, grid } = parts;
  return {
    protect(
      options: SandRect & { blueprint?: SandBlueprint; rate?: number; clears?: boolean; key?: string },
    ) {
      const size =
        options?.blueprint === undefined ? (['width', 'height'] as const) : (['blueprint'] as const);
      requireOptions('protect', options, ['x', 'y', ...size, 'rate', 'clears', 'key']);
      const key = parts.regionHandles.requireFreeKey('protect', options.key);
      const corner = requirePoint('protect', '', options);
      const rate = requireNumber('protect', 'rate', options.rate ?? 60, 0, MAX_RATE);
      const clears = requireBoolean('protect', 'clears', options.clears ?? false);
      const blueprint = options.blueprint ?? parts.reader.copy(requireRect('protect', options));
      const layers = resolveBlueprint('protect', blueprint, grid.config.catalog);
      const inside = intersect({ ...corner, width: layers.width, height: layers.height }, grid.config.extent);
      if (inside.width === 0 || inside.width * inside.height < layers.cells.length) {
        throw new OrreryError(
          'out-of-range',
          'protect',
          "the region must have cells, and lie within the world's bounds.",
        );
      }
      const id = parts.regionIds.allocate();
      const settings = { ...corner, clears, rate, ...(key && { key }) };
      const identity = createIdentity(id, grid.tickCount, [settings, layers]);
      const state = { id, identity, ...settings, credit: 0, cursor: 0, sound: 0 };
      regions.set(id, new ProtectedRegion(grid, state, layers));
      return id;
    },
    setRepairRate(args: { id: number; rate: number }) {
      const { state } = requireLive('setRepairRate', 'region', regions, args?.id);
      state.rate = requireNumber('setRepairRate', 'rate', args.rate, 0, MAX_RATE);
    },
    destroyRegion(args: { id: number }) {
      const { state, slot } = requireLive('destroyRegion', 'region', regions, args?.id);
      slot.remove();
      regions.delete(state.id);
      parts.regionIds.free(state.id);
    },
  };
}

/** Commands that write cells must wake the bodies and regions there. */
function noticing(parts: Parts, commands: Commands): Commands {
  const wrap = (command: Commands[string]) => (args: never) => {
    const { revision } = parts.grid;
    const result = command(args);
    parts.noticeChanges(revision);
    return result;
  };
  return Object.fromEntries(Object.entries(commands).map(([type, command]) => [type, wrap(command)]));
}

/** Every mutator of a world, by command type. */
export function createCommands(parts: Parts): Commands {
  const all = {
    ...noticing(parts, { ...editCommands(parts), ...pieceCommands(parts.pieces) }),
    ...steppingCommands(parts),
    ...bodyCommands(parts),
    ...regionCommands(parts),
  };
  const guard = (type: string, command: Commands[string]) => (args: never) => {
    parts.grid.generator.requireIdle(type);
    parts.edits.requireIdle(type);
    return command(args);
  };
  return Object.fromEntries(Object.entries(all).map(([type, command]) => [type, guard(type, command)]));
}
