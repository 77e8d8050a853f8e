import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { dimensions, expectNear, run, withFloor } from './support.js';

describe.each(dimensions)('in $name', (space) => {
  const { at } = space;

  it('finds the ground under a body when it lands, and remembers the tick before', () => {
    const { physics, floor } = withFloor(space);
    const crate = space.body(physics, {
      shape: space.block(1),
      scale: { ...at(2, 2), ...(at(0, 0).z === 0 && { z: 2 }) },
      position: at(3, 2),
    });
    expectError(() => crate.wasGrounded, 'invalid-argument', 'useAutomaticGrounding');
    crate.useAutomaticGrounding();
    const landings = [];
    run(physics, 60, () => {
      if (crate.isGrounded && !crate.wasGrounded) landings.push(crate.position.y);
    });
    expect(landings).toEqual([expect.closeTo(1, 1)]);
    const hash = physics.computeStateHash();
    expect(crate.ground).toMatchObject({ collider: floor.id, normal: at(0, 1) });
    expectNear(crate.ground.point.y, 0);
    expect(physics.computeStateHash()).toBe(hash);
  });

  it('takes only layers that the mask and the filters allow', () => {
    const { physics } = withFloor(space, { layer: 3 });
    const ball = space.body(physics, { shape: space.ball(), position: at(0, 0.5) });
    expect(ball.isGrounded).toBe(true);
    physics.applySettings({ groundLayerMask: ~(1 << 3) });
    expect(ball.isGrounded).toBe(false);
    physics.applySettings({ groundLayerMask: 1 << 3 });
    ball.configure({ ignoredLayerMask: 1 << 3 });
    expect(ball.isGrounded).toBe(false);
  });

  it('tells a floor from a wall of the same grid, and a ledge by the shape but not by a ray', () => {
    const { physics } = withFloor(space, { position: at(0, -50) });
    const { fill } = space.grid(physics, 6, 6);
    fill(0, 0, 3, 0, 1);
    fill(0, 0, 0, 5, 1);
    const crate = space.body(physics, { shape: space.block(1), motionType: 'kinematic' });
    const isGroundedAt = (x, y) => {
      crate.setPosition(at(x, y));
      return crate.isGrounded;
    };
    expect([isGroundedAt(1.499, 1.5), isGroundedAt(1.499, 3), isGroundedAt(4.3, 1.5)]).toEqual([
      true,
      false,
      true,
    ]);
    crate.useAutomaticGrounding({ probe: 'ray', distance: 0.5 });
    expect([isGroundedAt(4.3, 1.5), isGroundedAt(3, 1.9), isGroundedAt(3, 2.1)]).toEqual([
      false,
      true,
      false,
    ]);
    crate.useAutomaticGrounding({ up: at(2, 0) });
    expect([isGroundedAt(1.5, 3), crate.ground.normal]).toEqual([true, at(1, 0)]);
  });

  it('refuses slopes beyond the limit', () => {
    const { physics } = withFloor(space, { rotation: space.turn(0.6), position: at(0, 0) });
    const ball = space.body(physics, { shape: space.ball(), position: at(0, 1 / Math.cos(0.6)) });
    expectNear(ball.ground.normal, at(-Math.sin(0.6), Math.cos(0.6)), 1e-4);
    ball.useAutomaticGrounding({ maxSlope: 0.55 });
    expect(ball.isGrounded).toBe(false);
  });

  it('lets the host set, clear and suspend it, and rewinds that', () => {
    const { physics } = withFloor(space);
    const ball = space.body(physics, { shape: space.ball(), position: at(0, 0.5) });
    const automatic = physics.captureCheckpoint();
    ball.useManualGrounding();
    expect([ball.groundingMode, ball.isGrounded]).toEqual(['manual', false]);
    ball.setManualGrounding({ point: at(1, 2), normal: at(0, 3) });
    ball.useManualGrounding();
    expect(ball.ground).toEqual({ point: at(1, 2), normal: at(0, 1) });
    ball.clearManualGrounding();
    expect(ball.isGrounded).toBe(false);
    physics.restoreCheckpoint(automatic);
    ball.suspendGrounding(2);
    const seen = [ball.isGrounded];
    run(physics, 2, () => seen.push(ball.isGrounded));
    expect([ball.groundingMode, ...seen]).toEqual(['automatic', false, false, true]);
  });
});
