import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { about, cuboid, expectNear, in2D, in3D, run, v, withFloor } from './support.js';

const SAG = 9.8 / (2 * Math.PI * 1.5) ** 2;
/** The hubs' stops are 0.1 m below the middle; then come the travel and the radius. */
const RIDE_HEIGHT = 0.1 + 0.35 - SAG + 0.35;

describe.each([
  { ...in3D, create: 'createVehicle', way: 'z' },
  { ...in2D, create: 'createVehicle2D', way: 'x' },
])('a vehicle in $name', (space) => {
  function parked(options = {}, floorOptions = {}, tickRate = 60) {
    const { physics, floor } = withFloor(space, floorOptions, { tickRate });
    const car = physics[space.create]({ position: space.at(0, 1), ...options });
    run(physics, 3 * tickRate);
    return { physics, floor, car };
  }

  it.each([20, 60, 240])(
    'rides at the height that its springs give, and sleeps, at %i ticks a second',
    (tickRate) => {
      const { physics, floor, car } = parked({}, {}, tickRate);
      expectNear(car.position.y, RIDE_HEIGHT, 0.003);
      expectNear(
        car.wheels.reduce((sum, { load }) => sum + load, 0),
        1200 * 9.8,
        100,
      );
      expect([car.isSleeping, car.wheels[0].ground]).toEqual([true, floor.id]);
      floor.destroy();
      run(physics, tickRate);
      expect(car.position.y).toBeLessThan(-3);
    },
  );

  it('speeds up at F/m, and stops in v²/2a', () => {
    const { physics, car } = parked({ rollingResistance: 0 });
    car.setControls({ throttle: 1 });
    run(physics, 240);
    expectNear(car.speed, 20, 0.1);
    expectNear(car.wheels[0].spin, 20 / 0.35, 0.5);
    const start = car.position[space.way];
    car.setControls({ throttle: 0, brake: 1 });
    run(physics, 300);
    expectNear(car.position[space.way] - start, 400 / 16, 0.4);
    expectNear(car.speed, 0, 0.01);
  });

  it('skids on ice, for v²/2μg', () => {
    const { physics, car } = parked({}, { material: { friction: 0.02 } });
    car.setLinearVelocity({ ...space.at(0, 0), [space.way]: 10 });
    car.setControls({ brake: 1 });
    run(physics, 10);
    expect(car.wheels[0].slip).toBeGreaterThan(0.5);
    run(physics, 400);
    expectNear(car.position[space.way], 100 / (2 * 0.2 * 9.8), 0.4);
  });
});

it('a vehicle steers round the circle that its wheelbase gives, and slides wide when fast', () => {
  const { physics } = withFloor(in3D);
  const car = physics.createVehicle({ position: v(0, 0.7, 0), topSpeed: 3 });
  car.setControls({ throttle: 1, steering: 0.5 });
  run(physics, 240);
  expectNear(-car.speed / car.angularVelocity.y, 2.6 / Math.tan(0.3), 0.25);
  car.configure({ topSpeed: 30 });
  run(physics, 600, () => expect(car.getWorldPoint(v(0, 1, 0)).y - car.position.y).toBeGreaterThan(0.9));
  expect(Math.abs(car.speed * car.angularVelocity.y)).toBeLessThan(1.1 * 9.8);
});

it('a braked vehicle holds on a slope, survives a drop, and goes on alike from a save', () => {
  const physics = new PhysicsContext();
  const rotation = about(v(1, 0, 1), 0.35);
  physics.createCollider({ shape: cuboid(100, 1, 100), rotation });
  const car = physics.createVehicle({ position: v(0, 4, 0), rotation, key: 'car' });
  car.setControls({ brake: 1 });
  run(physics, 300);
  expect(car.isSleeping).toBe(true);
  expect(car.wheels.every(({ ground }) => ground)).toBe(true);
  car.setControls({ brake: 0, throttle: -0.5, steering: 1 });
  run(physics, 20);
  const copy = new PhysicsContext();
  copy.restoreCheckpoint(structuredClone(physics.captureCheckpoint()));
  for (const world of [physics, copy]) run(world, 60);
  expect(copy.computeStateHash()).toBe(physics.computeStateHash());
  expect(copy.getVehicle(copy.findId('car')).wheels).toEqual(car.wheels);
  expect(() => car.setControls({ throttle: 'full' })).toThrow(/throttle/);
  expect(() => physics.createVehicle({ wheels: [] })).toThrow(/wheels/);
});
