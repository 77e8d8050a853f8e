import { AtmosWorld, airMoles, realGases } from '@orrery/api';
import { Context, defineRegistry, field } from '@orrery/ecs';
import { PhysicsContext } from '@orrery/physics';
import { Stack } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { describe, expect, it } from 'vitest';
import { defineWalls, defineWindDrag } from '../src/atmos-physics.js';
import { bodyField, createBodyOwnership } from '../src/ecs-physics.js';
import { defineGridTransform } from '../src/index.js';
import { defineSandTerrain } from '../src/physics-sand.js';

const shape = { type: 'box', size: { x: 0.6, y: 0.6 } } as const;
const weightless = { gravity2D: { x: 0, y: 0 } };

/** Of physics, of the other engine, and of the coupling, which by default has the stack's. */
const rates = [
  [60, 60, undefined],
  [30, 60, undefined],
  [120, 20, undefined],
  [50, 60, undefined],
  [64, 20, undefined],
  [60, 30, 20],
  [30, 20, 20],
];

describe.each(rates.flatMap((each) => [false, true].map((isAfter) => [...each, isAfter])))(
  'physics at %i Hz, the other engine at %i Hz, the coupling at %s, after physics: %s',
  (physicsRate, otherRate, tickRate, isAfter) => {
    const createPhysics = (environment = {}) => new PhysicsContext({ tickRate: physicsRate, environment });

    function run(seconds, physics, name, simulation, coupling) {
      const pair = [coupling, { name: 'physics', simulation: physics }];
      const stack = new Stack({ members: [{ name, simulation }, ...(isAfter ? pair.reverse() : pair)] });
      while (stack.tickCount < seconds * stack.info.tickRate) stack.tick();
      return stack;
    }

    function createRoom() {
      const atmos = new AtmosWorld({ tickRate: otherRate, config: { gases: realGases } });
      const deck = atmos.createSimulation({ flat: true });
      deck.createChunk({ x: 0, y: 0 });
      deck.editBox({ min: { x: 0, y: 0 }, max: { x: 15, y: 15 }, gases: airMoles() });
      return atmos;
    }

    it('still air slows a body as the drag equation says', () => {
      const physics = createPhysics(weightless);
      const crate = physics.createBody2D({ shape, position: { x: 1, y: 5 }, linearVelocity: { x: 8, y: 0 } });
      run(1, physics, 'atmos', createRoom(), defineWindDrag({ tickRate }));
      // v = v0 / (1 + k·v0·t), with k = ρ·Cd·A / 2m, and A a quarter of the cube's surface.
      expect(crate.linearVelocity.x).toBeCloseTo(8 / (1 + ((1.2055 * 0.54) / 2) * 8), 2);
    });

    it('a wall stops a body', () => {
      const physics = createPhysics(weightless);
      const crate = physics.createBody2D({
        shape,
        position: { x: 13, y: 5 },
        linearVelocity: { x: 4, y: 0 },
      });
      const box = { min: { x: 0, y: 0 }, max: { x: 17, y: 15 } };
      run(1, physics, 'atmos', createRoom(), defineWalls({ ...box, dimension: '2d', tickRate }));
      expect(crate.position.x).toBeCloseTo(15.7, 1);
    });

    it('a hard landing spends its energy on the sand', () => {
      const area = { x: -30, y: -30, width: 60, height: 50 };
      // Paused, so that no grain slides back into the body's path.
      const sand = new SandWorld({ tickRate: otherRate, bounds: area, gravity: 0, maxChunksPerTick: 0 });
      sand.fillRect({ ...area, y: 0, height: 20, material: 'sand' });
      const physics = createPhysics(weightless);
      physics.createBody2D({ shape, position: { x: 0, y: 2 }, linearVelocity: { x: 0, y: -12 }, mass: 30 });
      const transform = defineGridTransform({ cellSize: 0.1, axes: ['+x', '-z', '+y'] });
      const terrain = defineSandTerrain({ transform, area, dimension: '2d', tickRate });
      // Its 2,025 J above the threshold clear cells of 60 J.
      expect(run(0.5, physics, 'sand', sand, terrain).stateOf(terrain).thrownCells).toBe(33);
    });

    it('an entity follows its body', () => {
      const registry = defineRegistry({ body: bodyField(), position: field('vec2') });
      const [ecs, physics] = [new Context({ registry, tickRate: otherRate }), createPhysics(weightless)];
      const entity = ecs.createEntity({
        body: physics.createBody2D({ shape, linearVelocity: { x: 1, y: 0 } }).id,
      });
      const { body, position } = registry;
      run(1, physics, 'ecs', ecs, createBodyOwnership({ ecs, physics, body, position, tickRate }));
      expect(ecs.get(entity, position).x).toBeCloseTo(isAfter ? 1 : 1 - 1 / physicsRate, 4);
    });
  },
);
