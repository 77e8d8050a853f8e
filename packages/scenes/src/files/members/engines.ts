import { AtmosConfig, type AtmosConfigOptions, AtmosWorld, realGases, type VoxelPosition } from '@orrery/api';
import { Context, defineRegistry, field, relation, tag, type ValueType } from '@orrery/ecs';
import { MaterialSchema } from '@orrery/fire-core';
import { PhysicsContext } from '@orrery/physics';
import * as z from 'zod/mini';
import { createFire } from '../../fire/scenes.js';
import { sceneMaterials } from '../../fire/sketch.js';
import { prepareFireLevel } from '../../levels/fire-level.js';
import { prepareGasLevel } from '../../levels/gas-level.js';
import { preparePhysicsLevel } from '../../levels/physics-level.js';
import { type PhysicsChanges, physicsChanges } from '../../operations/bodies.js';
import { type Weather, weather } from '../../operations/fire.js';
import { gasConfig } from '../../operations/gas-config.js';
import { refuse } from '../../operations/operation.js';
import { flag, passedOn, toInt3, voxel } from '../../operations/shapes.js';
import { addLabel } from '../../operations/world.js';
import {
  type EngineSpec,
  engineSpec,
  inField,
  type LevelReference,
  levelReference,
  type MemberKind,
  planLevel,
} from './kind.js';

interface LevelledSpec extends EngineSpec {
  readonly level?: LevelReference | undefined;
}

export interface AtmosSpec extends LevelledSpec {
  /** Its `gases` default to `realGases`. */
  readonly config?: AtmosConfigOptions | undefined;
  readonly chunkSize?: VoxelPosition | undefined;
  readonly breaches?: readonly VoxelPosition[] | undefined;
  readonly openDoors?: boolean | undefined;
}

export const atmosKind: MemberKind<AtmosSpec> = {
  description: 'A gas world.',
  input: () => ({
    ...engineSpec(),
    config: z.optional(gasConfig()),
    level: levelReference(),
    chunkSize: z.optional(voxel()),
    breaches: z.optional(z.array(voxel())),
    openDoors: flag(),
  }),
  plan({ name = 'atmos', tickRate, level, config: given, ...layout }, surroundings) {
    const config = inField('config', () => new AtmosConfig({ gases: realGases, ...given }));
    const buildLevel = planLevel(level, surroundings, prepareGasLevel);
    const stray = Object.entries(layout).find(([, value]) => value !== undefined);
    if (!level && stray) inField(stray[0], () => refuse('it applies only to a member with a level'));
    return {
      options: ['workers', 'sleep', ...(level ? (['chunkSize', 'breaches', 'openDoors'] as const) : [])],
      build({ workers, sleep = config.sleep, ...options }, assembly) {
        const world = new AtmosWorld({ tickRate, workers, config: config.with({ sleep }) });
        assembly.members.push({ name, simulation: world });
        const simulation = buildLevel?.(world, {
          chunkSize: options.chunkSize ?? (layout.chunkSize && { z: 1, ...layout.chunkSize }),
          breaches: [...(layout.breaches ?? []).map(toInt3), ...(options.breaches ?? [])],
          openDoors: options.openDoors ?? layout.openDoors,
        });
        addLabel(assembly, level?.label, simulation);
      },
    };
  },
};

export const physicsKind: MemberKind<LevelledSpec & PhysicsChanges> = {
  description: 'A world of rigid bodies.',
  input: () => ({ ...engineSpec(), ...physicsChanges(), level: levelReference() }),
  plan({ name = 'physics', tickRate, level, settings = {}, environment = {} }, surroundings) {
    const buildLevel = planLevel(level, surroundings, preparePhysicsLevel);
    return {
      options: ['sleep'],
      build({ sleep = settings.sleep }, assembly) {
        const physics = inField('tickRate', () => new PhysicsContext({ tickRate }));
        assembly.members.push({ name, simulation: physics });
        addLabel(assembly, level?.label, { id: buildLevel?.(physics) });
        inField('settings', () => physics.applySettings({ ...settings, sleep }));
        inField('environment', () => physics.applyEnvironment(environment));
      },
    };
  },
};

export interface FireSpec extends LevelledSpec, Weather {
  readonly size?: VoxelPosition | undefined;
  readonly ignite?: readonly VoxelPosition[] | undefined;
  readonly materials?: Parameters<typeof MaterialSchema.extend>[1] | undefined;
}

export const fireKind: MemberKind<FireSpec> = {
  description: 'A fire grid, of a size or from a level. It needs WebGPU.',
  input: () => ({
    ...engineSpec(),
    ...weather(),
    size: z.optional(voxel()),
    level: levelReference(),
    ignite: z.optional(z.array(voxel())),
    materials: z.optional(passedOn('Further materials for editFire, as MaterialSchema.extend takes them.')),
  }),
  plan({ name = 'fire', level, size, ignite, materials: added = {}, ...rest }, surroundings) {
    if (!level === !size) refuse('give either size or level');
    if (!level && ignite) inField('ignite', () => refuse('it needs a level. Use the ignite operation'));
    const materials = inField('materials', () => MaterialSchema.extend(sceneMaterials(), added));
    const createField = planLevel(level, surroundings, (read, mapping) =>
      prepareFireLevel(read, mapping, ignite?.map(toInt3)),
    );
    return {
      options: ['device', 'sleep'],
      build(options, { members }) {
        const start = createField ? { field: createField() } : { size: { z: 1, ...size! } };
        const simulation = createFire(surroundings.sceneName, options, { ...rest, ...start, materials });
        members.push({ name, simulation });
      },
    };
  },
};

export interface EcsSpec extends EngineSpec {
  /** Each is `'tag'`, `'relation'`, or the type of a field. */
  readonly components: Readonly<Record<string, ValueType | 'tag' | 'relation'>>;
}

export const ecsKind: MemberKind<EcsSpec> = {
  description: 'A world of entities.',
  input: () => ({
    ...engineSpec(),
    components: passedOn(
      'By name: "tag", "relation", a type such as "f32" or "vec2", or an object of types.',
    ),
  }),
  plan({ name = 'ecs', tickRate, components }) {
    const define = (type: EcsSpec['components'][string]) =>
      type === 'tag' ? tag() : type === 'relation' ? relation() : field(type);
    const registry = inField('components', () =>
      defineRegistry(
        Object.fromEntries(Object.entries(components).map(([key, type]) => [key, define(type)])),
      ),
    );
    return {
      options: [],
      build: (_, { members }) => void members.push({ name, simulation: new Context({ registry, tickRate }) }),
    };
  },
};
