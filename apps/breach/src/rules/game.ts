import { defineWalls, defineWindDrag } from '@orrery/couplings/atmos-physics';
import { createBodyOwnership } from '@orrery/couplings/ecs-physics';
import { Context } from '@orrery/ecs';
import { PhysicsContext } from '@orrery/physics';
import { defineGame, type Game } from '@orrery/runtime';
import { Station } from '@orrery/station';
import { createAtmosphere } from './air.js';
import { bombs } from './bombs.js';
import { cargo } from './cargo.js';
import { plantCharge, presence, steer, useDoor } from './commands.js';
import { crew } from './crew.js';
import { leaks } from './leaks.js';
import { lifeSupport } from './life-support.js';
import { planSize } from './plan.js';
import { registry } from './registry.js';
import { defineShift } from './shift.js';
import { buildStation } from './station.js';
import {
  atmosMember,
  ecsMember,
  layers,
  physicsMember,
  stationMember,
  TICK_RATE,
  transform,
} from './world.js';

/** The game. More `stations` only make its world larger, for benchmarks: the crew starts in the first. */
export function defineBreach({ stations = 1 }: { readonly stations?: number } = {}): Game {
  const walls = defineWalls({
    transform,
    dimension: '2d',
    min: { x: 0, y: 0 },
    max: { x: planSize.x - 1, y: planSize.y * stations - 1 },
    collider: { layer: layers.walls },
  });
  // The threshold stands in for the floor's hold on a crate, so that a draught moves nothing.
  const wind = defineWindDrag({ transform, suction: 1.5, minAcceleration: 2 });

  return defineGame({
    id: stations === 1 ? 'breach' : `breach-${stations}`,
    version: 2,
    commands: [steer, useDoor, plantCharge, presence],
    create({ seed }) {
      const atmos = createAtmosphere(stations);
      const physics = new PhysicsContext({
        tickRate: TICK_RATE,
        settings: { mode: '2d' },
        environment: { gravity2D: { x: 0, y: 0 }, maxSpeed: 11 },
      });
      const ecs = new Context({ registry, tickRate: TICK_RATE });
      const ownership = createBodyOwnership({
        ecs,
        physics,
        body: registry.body,
        position: registry.position,
      });
      const station = new Station(atmos);
      buildStation({ deck: atmos.simulations[0]!, station, physics, ecs });
      return {
        members: [
          ecsMember.use(ecs),
          defineShift(seed),
          crew,
          bombs,
          leaks,
          cargo,
          lifeSupport,
          stationMember.use(station),
          atmosMember.use(atmos),
          walls,
          wind,
          physicsMember.use(physics),
          ownership,
        ],
      };
    },
  });
}

export const game: Game = defineBreach();
