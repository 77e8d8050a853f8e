import {
  type Component,
  type Context,
  component,
  type Definition,
  type Entity,
  type Field,
  field,
  nameOf,
  reactiveField,
} from '@orrery/ecs';
import type { BurnDamage, CellMapper, CellSource } from '@orrery/fire-host';
import type { Int3 } from '@orrery/maths';
import { defineSystem, type StackAccess, type SystemDefinition } from '@orrery/runtime';
import {
  invalidArgument,
  OrreryError,
  requireChoice,
  requireInteger,
  requireObject,
  show,
  showChoices,
  wrongValue,
} from '@orrery/runtime/engine';
import { type CouplingOptions, parseCoupling } from '../coupling.js';
import { withCommandsOf } from './services.js';

export type FireTargetComponent = Component<{
  /** The name of its descriptor in the burn damage service. */
  readonly specId: Field<string, 'plain'>;
  /** Its footprint in the fire's cells, which is read once. The size defaults to one cell. */
  readonly origin: Field<Int3, 'plain'>;
  readonly size: Field<Int3, 'plain'>;
  /**
   * The coupling sets these: the number that its cells carry, from 2^31 up, and how much of it has burnt, from 0 to
   * 1.
   */
  readonly targetId: Field<number, 'plain'>;
  readonly damage: Field<number, 'reactive'>;
}>;

/** For a registry: makes an entity something that fire can damage. */
export function fireTargetComponent(): Definition<FireTargetComponent> {
  return component({
    specId: field('string'),
    origin: field('int3'),
    size: field('int3', { default: { x: 1, y: 1, z: 1 } }),
    targetId: field('u32'),
    damage: reactiveField('f64'),
  });
}

export interface FireTargetsOptions extends CouplingOptions<'ecs'> {
  readonly target: FireTargetComponent;
  readonly damage: BurnDamage;
  /** Lets entities bring their own fuel, by `specId`, and take it away. Without it they claim what is in their cells. */
  readonly fuel?:
    | {
        readonly mapper: CellMapper;
        readonly sources: Readonly<Record<string, Omit<CellSource, 'key' | 'footprint' | 'targetId'>>>;
      }
    | undefined;
  /** What becomes of an entity whose damage reaches 1. Default `'destroy'`. */
  readonly whenBurnt?: 'destroy' | 'keep' | undefined;
}

export interface FireTargetsState {
  nextTargetId: number;
  /** By target id. */
  owners: Record<number, Entity>;
}

/** Above the numbers that a game is likely to give targets of its own. */
const FIRST_TARGET_ID = 2 ** 31;

/** Makes each entity that has the component a target of burn damage for as long as it has it. Put it after that service. */
export function defineFireTargets(options: FireTargetsOptions): SystemDefinition<FireTargetsState> {
  const operation = 'defineFireTargets';
  const { member, members } = parseCoupling(
    operation,
    options,
    ['ecs'],
    ['target', 'damage', 'fuel', 'whenBurnt'],
  );
  const ecsMember = member<Context>('ecs');
  const { key = 'fire-targets', damage, fuel, whenBurnt = 'destroy' } = options;
  const target = requireObject(operation, 'target', options.target, 'a component');
  if (typeof damage?.register !== 'function')
    throw wrongValue(operation, 'damage', 'the result of defineBurnDamage', damage);
  if (fuel && (typeof fuel.mapper?.place !== 'function' || !fuel.sources))
    throw invalidArgument(operation, 'needs a mapper from defineCellMapper, and its sources.', 'fuel');
  requireChoice(operation, 'whenBurnt', whenBurnt, ['destroy', 'keep']);
  const sourceKey = (targetId: number): string => `${key}/${targetId}`;

  function sourceFor(specId: string): Omit<CellSource, 'footprint'> {
    if (Object.hasOwn(fuel!.sources, specId)) return fuel!.sources[specId]!;
    const problem = `there is no source of fuel ${show(specId)}. There are ${showChoices(Object.keys(fuel!.sources))}.`;
    throw new OrreryError('unknown-spec', key, problem);
  }

  function reportDamage(ecs: Context, { owners }: FireTargetsState, stack: StackAccess): void {
    const { targets } = stack.stateOf(damage);
    for (const entity of ecs.createGroup({ include: [target] })) {
      const targetId = ecs.get(entity, target.targetId);
      const record = owners[targetId] === entity ? targets.get(targetId) : undefined;
      if (!record?.damage) continue;
      const share = record.damage / record.capacity;
      if (share !== ecs.get(entity, target.damage)) ecs.set(entity, target.damage, share);
      if (share === 1 && whenBurnt === 'destroy' && ecs.isAlive(entity)) ecs.destroyEntity(entity);
    }
  }

  function release(ecs: Context, { owners }: FireTargetsState, stack: StackAccess): void {
    const lost = Object.keys(owners)
      .map(Number)
      .filter((targetId) => ecs.tryGet(owners[targetId]!, target.targetId) !== targetId);
    if (lost.length === 0) return;
    for (const targetId of lost) delete owners[targetId];
    // The game's own `onDamage` may have unregistered some already.
    const { targets } = stack.stateOf(damage);
    damage.unregister(
      stack,
      lost.filter((targetId) => targets.has(targetId)),
    );
    fuel?.mapper.remove(stack, lost.map(sourceKey));
  }

  function admit(ecs: Context, state: FireTargetsState, stack: StackAccess): void {
    const added = [];
    for (const entity of ecs.createGroup({ include: [target] })) {
      if (state.owners[ecs.get(entity, target.targetId)] === entity) continue;
      const targetId = state.nextTargetId++;
      const { specId, origin, size } = ecs.get(entity, target);
      state.owners[targetId] = entity;
      ecs.set(entity, target, { targetId, damage: 0 });
      added.push({ targetId, specId, footprint: { origin, size } });
    }
    if (added.length === 0) return;
    fuel?.mapper.place(
      stack,
      added.map(({ specId, ...place }) => ({
        ...sourceFor(specId),
        ...place,
        key: sourceKey(place.targetId),
      })),
    );
    damage.register(stack, added);
  }

  return defineSystem<FireTargetsState>({
    key,
    version: 1,
    tickRate: options.tickRate,
    state: { nextTargetId: FIRST_TARGET_ID, owners: {} },
    options: {
      members,
      target: nameOf(target),
      damage: damage.key,
      fuel: fuel && { mapper: fuel.mapper.key, sources: fuel.sources },
      whenBurnt,
    },
    check({ nextTargetId, owners }, { get }) {
      requireInteger(key, 'nextTargetId', nextTargetId, FIRST_TARGET_ID, 2 ** 32 - 1);
      for (const [targetId, entity] of Object.entries(requireObject(key, 'owners', owners))) {
        requireInteger(key, 'a target id', Number(targetId), FIRST_TARGET_ID, nextTargetId - 1);
        requireInteger(key, `owners.${targetId}`, entity, 0);
      }
      get(ecsMember);
    },
    tick(state, context) {
      const stack = withCommandsOf(context, fuel ? [damage, fuel.mapper] : [damage]);
      const ecs = stack.get(ecsMember);
      reportDamage(ecs, state, stack);
      release(ecs, state, stack);
      admit(ecs, state, stack);
    },
  });
}
