import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { FixedStepClock, Stack } from '../src/index.js';

it.each([30, 60, 75, 144])('runs the same ticks each second at %i frames a second', (frameRate) => {
  const stack = new Stack({ tickRate: 20, members: [] });
  for (let second = 1; second <= 100; second++) {
    for (let frame = 0; frame < frameRate; frame++) stack.update(1 / frameRate);
    expect(stack.tickCount).toBe(second * 20);
  }
});

it('bounds catching up, and keeps the part of a tick', () => {
  const clock = new FixedStepClock({ tickRate: 20 });
  expect([clock.advance(10.025), clock.droppedTicks]).toEqual([5, 195]);
  expect(clock.alpha).toBeCloseTo(0.5);
  expect(clock.advance(0.025)).toBe(1);
  expect(new FixedStepClock({ tickRate: 20, maxCatchUpTicks: 2 }).advance(1)).toBe(2);
});

it('forgets the part of a tick on a restore', () => {
  const stack = new Stack({ tickRate: 10, members: [] });
  stack.update(0.09);
  stack.restoreCheckpoint(stack.captureCheckpoint());
  expect([stack.alpha, stack.update(0.09)]).toEqual([0, 0]);
});

it.each([Number.NaN, -1, Infinity, '1'])('refuses a frame time of %s', (time) => {
  expectError(() => new FixedStepClock({ tickRate: 20 }).advance(time), 'invalid-argument', 'deltaSeconds');
});
