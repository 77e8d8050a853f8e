import type { AtmosSimulation, AtmosWorld, GasSample } from '@orrery/api';
import { type Int3, Vec3 } from '@orrery/maths';
import type { PhysicsContext } from '@orrery/physics';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import { requireNumber } from '@orrery/runtime/engine';
import { bulkOf } from '../bodies/bulk.js';
import {
  type AnyBody,
  dynamicBodies,
  parseLayerMask,
  type Space,
  space2D,
  space3D,
} from '../bodies/space.js';
import { parseCoupling } from '../coupling.js';
import { type GridTransform, mapAxes } from '../grid-transform.js';
import { type AirCouplingOptions, type GasTransform, parseGasPlacement, simulationOf } from './gas-grid.js';

export interface WindDragOptions extends AirCouplingOptions<'physics'> {
  /** Default: at the origin, with the default axes. */
  readonly transform?: GasTransform | undefined;
  /** Default 1, which is about a box's. */
  readonly dragCoefficient?: number | undefined;
  /** Multiplies the push from high to low pressure, which is what drags things to a breach. Default 1. */
  readonly suction?: number | undefined;
  /** kg/mol, for all gases. Default 0.029, which is air's. */
  readonly molarMass?: number | undefined;
  /** m/s². Anything weaker is left out, so that bodies can sleep. Default 0.05. */
  readonly minAcceleration?: number | undefined;
  /** Bit `1 << layer` includes that layer's bodies. Default: all. */
  readonly layerMask?: number | undefined;
}

/** N·s. Physics refuses twice as much. */
const MAX_IMPULSE = 2 ** 29;

/** Pa/m along the grid's axes. A wall has no pressure of its own, so beside one the difference is one-sided. */
function gradientAt(deck: AtmosSimulation, cell: Int3, here: GasSample, cellSize: Vec3): Vec3 {
  return mapAxes((axis) => {
    if (axis === 'z' && deck.isFlat) return 0;
    let [rise, steps] = [0, 0];
    for (const step of [-1, 1]) {
      const beside = deck.sample({ ...cell, [axis]: cell[axis] + step });
      if (!beside || beside.classification === 'solid') continue;
      rise += step * (beside.pressure - here.pressure);
      steps++;
    }
    return steps === 0 ? 0 : rise / (steps * cellSize[axis]);
  });
}

/**
 * Lets the wind drag dynamic bodies of both dimensions, still air slow them, and a breach pull them out.
 *
 * Drag is ½ · density · `dragCoefficient` · area · relative speed², and suction is the pressure gradient · volume.
 * Area and volume are those of the solid box with the body's inertia, and a 2D body counts as a cube. Neither force
 * takes a body past the speed of the air, so a feather is stable at any tick rate.
 */
export function defineWindDrag(options: WindDragOptions): SystemDefinition {
  const operation = 'defineWindDrag';
  const { member, members } = parseCoupling(
    operation,
    options,
    ['atmos', 'physics'],
    ['simulation', 'transform', 'dragCoefficient', 'suction', 'molarMass', 'minAcceleration', 'layerMask'],
  );
  const [atmos, physics] = [member<AtmosWorld>('atmos'), member<PhysicsContext>('physics')];
  const placement = parseGasPlacement(operation, 'transform', options.transform);
  const dragCoefficient = requireNumber(operation, 'dragCoefficient', options.dragCoefficient ?? 1, 0, 1e6);
  const suction = requireNumber(operation, 'suction', options.suction ?? 1, 0, 1e6);
  const molarMass = requireNumber(operation, 'molarMass', options.molarMass ?? 0.029, 0, 1e6);
  const minAcceleration = requireNumber(operation, 'minAcceleration', options.minAcceleration ?? 0.05, 0);
  const layerMask = parseLayerMask(operation, options.layerMask);

  /** The change of a body's velocity, in the world's axes. Neither force can take it past the speed of the air. */
  function gustOn(
    body: AnyBody,
    space: Space,
    deck: AtmosSimulation,
    transform: GridTransform,
    seconds: number,
  ): Vec3 | undefined {
    const found = space.cellAt(transform, body.worldCenterOfMass);
    // A flat deck has no height, so it holds 3D bodies at any.
    const cell = deck.isFlat ? { ...found, z: 0 } : found;
    const air = deck.sample(cell);
    if (!air || air.totalMoles === 0) return undefined;
    const inSpace = (vector: Vec3): Vec3 => space.lift(space.lower(transform.turnToWorld(vector)));
    const wind = inSpace(air.wind);
    const slip = Vec3.sub(wind, space.lift(body.linearVelocity));
    const speed = Vec3.length(slip);
    if (speed === 0) return undefined;

    const { area, volume } = bulkOf(body);
    const density = (air.totalMoles * molarMass) / deck.config.voxelVolume;
    const dragRate = (0.5 * density * dragCoefficient * area * speed * seconds) / body.mass;
    const change = Vec3.scale(slip, dragRate / (1 + dragRate));
    if (suction === 0 || Vec3.length(wind) === 0) return change;

    const gradient = inSpace(gradientAt(deck, cell, air, transform.cellSize));
    const downhill = Vec3.scale(Vec3.normalize(gradient), -1);
    const push = (suction * Vec3.length(gradient) * volume * seconds) / body.mass;
    const lag = Vec3.dot(Vec3.sub(slip, change), downhill);
    return Vec3.add(change, Vec3.scale(downhill, Math.max(0, Math.min(push, lag))));
  }

  return defineSystem({
    key: options.key ?? 'wind-drag',
    version: 1,
    tickRate: options.tickRate,
    state: {},
    options: {
      members,
      simulation: options.simulation,
      transform: placement.options,
      dragCoefficient,
      suction,
      molarMass,
      minAcceleration,
      layerMask,
    },
    check(_, { get }) {
      placement.transformIn(get(atmos));
      get(physics);
    },
    tick(_, { get, deltaSeconds }) {
      const transform = placement.transformIn(get(atmos));
      const deck = simulationOf(get(atmos), options.simulation);
      if (!deck) return;
      for (const space of [space3D, space2D]) {
        for (const body of dynamicBodies(get(physics), space, layerMask)) {
          const change = gustOn(body, space, deck, transform, deltaSeconds);
          const size = change ? Vec3.length(change) : 0;
          if (!change || size <= minAcceleration * deltaSeconds) continue;
          body.applyImpulse(space.lower(Vec3.scale(change, Math.min(body.mass, MAX_IMPULSE / size))));
        }
      }
    },
  });
}
