// Each change is checked first and made afterwards, so that a refusal leaves nothing half done.

import { Fixed64 } from '@orrery/fixed-point';
import {
  invalidArgument,
  OrreryError,
  requireArray,
  requireBoolean,
  requireChoice,
  requireInteger,
} from '@orrery/runtime/engine';
import { BODY } from '../kernel-records.js';
import { encodeMaterial, parseMaterial } from '../materials.js';
import type { Geometry } from '../shapes/geometry-cache.js';
import { parseLayerMask, parseScalar, type Space } from '../space.js';
import {
  ANY_FROZEN,
  ANY_SWEEP,
  CAN_SLEEP,
  FROZEN_POSITION,
  FROZEN_ROTATION,
  HAS_SURFACE_VELOCITY,
  MAX_LOAD,
  ONE_WAY,
  OWN_GRAVITY,
  PRE_SOLVE,
  SWEEPS_ALWAYS,
  SWEEPS_IF_FAST,
  SWEEPS_NEVER,
  TOP_PARENT,
} from '../state/codes.js';
import type { Table } from '../state/table.js';
import type { BodyProperties, ContinuousCollision } from './options.js';

export const COLLIDER_PROPERTIES = [
  'material',
  'layer',
  'ignoredLayerMask',
  'isTopParent',
  'elevation',
  'halfThickness',
  'isOneWay',
  'surfaceVelocity',
  'preSolve',
] as const;
export const BODY_PROPERTIES = [
  'mass',
  'density',
  'centerOfMassOffset',
  'linearDamping',
  'angularDamping',
  'gravity',
  'gravityScale',
  'frozenAxes',
  'canSleep',
  'dragArea',
  'continuousCollision',
] as const;

export const SWEEP_FLAGS: Readonly<Record<ContinuousCollision | 'inherit', number>> = {
  discrete: SWEEPS_NEVER,
  continuous: SWEEPS_ALWAYS,
  auto: SWEEPS_IF_FAST,
  inherit: 0,
};
/** Metres: half the least size of a shape. */
export const MIN_HALF_THICKNESS = 0.00005;

/** Kilograms, on the grid. */
export const MIN_MASS: number = 4294 / 2 ** 32;

const [X, TURN_X] = [FROZEN_POSITION, FROZEN_ROTATION];
const AXIS_BITS_3D = {
  x: X,
  y: 2 * X,
  z: 4 * X,
  'rotation-x': TURN_X,
  'rotation-y': 2 * TURN_X,
  'rotation-z': 4 * TURN_X,
};
const AXIS_BITS_2D = { x: X, y: 4 * X, rotation: 2 * TURN_X };

function parseFrozenAxes(operation: string, space: Space, axes: unknown): number {
  const bits: Record<string, number> = space.isPlanar
    ? { position: 5 * X, ...AXIS_BITS_2D }
    : { position: 7 * X, rotation: 7 * TURN_X, ...AXIS_BITS_3D };
  return requireArray(operation, 'frozenAxes', axes).reduce<number>(
    (all, axis) => all | bits[requireChoice(operation, 'a frozen axis', axis, Object.keys(bits))]!,
    0,
  );
}

export function frozenAxesIn(flags: number, space: Space): string[] {
  return Object.entries(space.isPlanar ? AXIS_BITS_2D : AXIS_BITS_3D).flatMap(([axis, bit]) =>
    flags & bit ? [axis] : [],
  );
}

export function massFor(operation: string, density: number, geometry: Geometry): number {
  const mass = density * geometry.moments.measure;
  if (mass >= MIN_MASS && mass <= MAX_LOAD) return Fixed64.snap(mass);
  const problem = `at density ${density} the body would weigh ${mass} kg, outside 0.000001 to ${MAX_LOAD}.`;
  throw new OrreryError('invalid-mass', operation, problem);
}

type Write = (table: Table, slot: number) => void;

function planProperty(
  operation: string,
  space: Space,
  geometry: Geometry,
  name: string,
  value: unknown,
): Write {
  const flag =
    (bit: number, isSet: boolean): Write =>
    (table, slot) =>
      table.setBits(slot, BODY.flags, bit, isSet);
  switch (name) {
    case 'material': {
      const values = encodeMaterial(parseMaterial(operation, value as object));
      return (table, slot) => table.setNumbers(slot, BODY.material, values);
    }
    case 'layer':
    case 'ignoredLayerMask': {
      const bits =
        name === 'layer'
          ? requireInteger(operation, name, value, 0, 31)
          : parseLayerMask(operation, name, value);
      return (table, slot) => table.setInt(slot, BODY[name], bits);
    }
    case 'isTopParent':
    case 'canSleep':
      return flag(name === 'canSleep' ? CAN_SLEEP : TOP_PARENT, requireBoolean(operation, name, value));
    case 'isOneWay':
    case 'preSolve':
      return flag(name === 'isOneWay' ? ONE_WAY : PRE_SOLVE, requireBoolean(operation, name, value));
    case 'surfaceVelocity': {
      const velocity = space.parseVector(operation, name, value);
      return (table, slot) => {
        table.setVec(slot, BODY.surfaceVelocity, velocity);
        flag(HAS_SURFACE_VELOCITY, Boolean(velocity.x || velocity.y || velocity.z))(table, slot);
      };
    }
    case 'mass':
    case 'density': {
      const amount = parseScalar(operation, name, value, MIN_MASS, MAX_LOAD);
      const mass = name === 'mass' ? amount : massFor(operation, amount, geometry);
      return (table, slot) => {
        table.setNumber(slot, BODY.mass, mass);
        table.setNumber(slot, BODY.density, name === 'mass' ? 0 : amount);
      };
    }
    case 'elevation':
    case 'halfThickness': {
      if (!space.isPlanar) throw invalidArgument(operation, `${name} is for 2D colliders. Leave it out.`);
      const least = name === 'elevation' ? undefined : MIN_HALF_THICKNESS;
      const amount = least && value === null ? 0 : parseScalar(operation, name, value, least);
      return (table, slot) => table.setNumber(slot, BODY[name], amount);
    }
    case 'continuousCollision': {
      const bits = SWEEP_FLAGS[requireChoice(operation, name, value, Object.keys(SWEEP_FLAGS)) as 'auto'];
      return (table, slot) =>
        table.setInt(slot, BODY.flags, (table.getInt(slot, BODY.flags) & ~ANY_SWEEP) | bits);
    }
    case 'dragArea':
    case 'linearDamping':
    case 'angularDamping':
    case 'gravityScale': {
      const amount = parseScalar(operation, name, value, name === 'gravityScale' ? undefined : 0);
      return (table, slot) => table.setNumber(slot, BODY[name], amount);
    }
    case 'centerOfMassOffset': {
      const offset = space.parseVector(operation, name, value);
      return (table, slot) => table.setVec(slot, BODY[name], offset);
    }
    case 'gravity': {
      const gravity = value === null ? { x: 0, y: 0, z: 0 } : space.parseVector(operation, name, value);
      return (table, slot) => {
        table.setVec(slot, BODY.gravity, gravity);
        flag(OWN_GRAVITY, value !== null)(table, slot);
      };
    }
    default: {
      const bits = parseFrozenAxes(operation, space, value);
      return (table, slot) =>
        table.setInt(slot, BODY.flags, (table.getInt(slot, BODY.flags) & ~ANY_FROZEN) | bits);
    }
  }
}

/** Checks the properties that `given` has, and returns the function that writes them. */
export function planProperties(
  operation: string,
  space: Space,
  geometry: Geometry,
  given: BodyProperties,
): Write {
  if (given.mass !== undefined && given.density !== undefined)
    throw invalidArgument(operation, 'give mass or density, not both.');
  const writes = [...COLLIDER_PROPERTIES, ...BODY_PROPERTIES]
    .filter((name) => given[name] !== undefined)
    .map((name) => planProperty(operation, space, geometry, name, given[name]));
  return (table, slot) => {
    for (const write of writes) write(table, slot);
  };
}
