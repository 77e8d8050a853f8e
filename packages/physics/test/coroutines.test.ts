import { replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defineCoroutine, PhysicsContext } from '../src/index.js';
import { run, sphere } from './support.js';

function withScripts(...scripts) {
  const physics = new PhysicsContext();
  for (const script of scripts) physics.registerCoroutine(script);
  return physics;
}

const spawner = defineCoroutine({
  key: 'spawner',
  step(state, physics) {
    physics.createBody({ shape: sphere(), position: { x: 3 * state.left, y: 0, z: 0 } });
    return --state.left > 0 ? { seconds: 0.1 } : 'done';
  },
});

it('waits for frames and seconds, runs before the hooks, and starts a child in the next frame', () => {
  const log = [];
  const waits = ['next', { frames: 3 }, { seconds: 0.5 }, { seconds: 0 }, 'done'];
  const child = defineCoroutine({
    key: 'child',
    step: (_, { frameCount }) => log.push(`child ${frameCount}`) && 'done',
  });
  const parent = defineCoroutine({
    key: 'parent',
    step(state, physics) {
      log.push(physics.frameCount);
      if (state.stage === 1) physics.startCoroutine(child, {});
      return waits[state.stage++];
    },
  });
  const physics = withScripts(parent, child);
  physics.onSimulate(() => physics.frameCount === 1 && log.push('hook'));
  const id = physics.startCoroutine(parent, { stage: 0 });
  run(physics, 10);
  expect(physics.getCoroutineState(id)).toEqual({ stage: 3 });
  run(physics, 40);
  expect([log, physics.getCoroutineIds()]).toEqual([[1, 'hook', 2, 'child 3', 5, 35, 36], []]);
});

it('survives rewinding, saving and replaying', () => {
  const physics = withScripts(spawner);
  const recorder = startRecording(physics);
  physics.startCoroutine(spawner, { left: 5 });
  run(physics, 10);
  const middle = structuredClone(physics.captureCheckpoint());
  run(physics, 30);
  const [restored, replayed] = [withScripts(spawner), withScripts(spawner)];
  restored.restoreCheckpoint(middle);
  expect(restored.colliderCount).toBe(2);
  run(restored, 30);
  replay(replayed, recorder.stop());
  expect(physics.colliderCount).toBe(5);
  for (const copy of [restored, replayed]) expect(copy.computeStateHash()).toBe(physics.computeStateHash());
  expectError(() => new PhysicsContext().restoreCheckpoint(middle), 'incompatible-checkpoint', '"spawner"');
});

it('stops, never issues an id twice, and refuses mistakes', () => {
  const lazy = defineCoroutine({ key: 'lazy', step() {} });
  const physics = withScripts(spawner, lazy);
  const id = physics.startCoroutine(spawner, { left: 5 });
  expect([physics.stopCoroutine(id), physics.stopCoroutine(id)]).toEqual([true, false]);
  physics.tick();
  expect(physics.colliderCount).toBe(0);
  expectError(() => physics.registerCoroutine(lazy), 'duplicate');
  expectError(() => physics.startCoroutine({ key: 'other' }, {}), 'unknown-coroutine', '"spawner", "lazy"');
  expectError(() => physics.startCoroutine(lazy, { callback() {} }), expect.any(String), 'function');
  expect(physics.startCoroutine(lazy, {})).not.toBe(id);
  expectError(() => physics.tick(), 'invalid-argument', "must return 'next', 'done'");
});

it('refuses a wait for both frames and seconds', () => {
  const torn = defineCoroutine({ key: 'torn', step: () => ({ frames: 2, seconds: 5 }) });
  const physics = withScripts(torn);
  physics.startCoroutine(torn, {});
  expectError(() => physics.tick(), 'invalid-argument', 'returned both');
});

it.each([
  ['has no key', (rows) => Object.assign(rows[1][1], { key: '' }), 'incompatible-checkpoint'],
  ['has lost its counter', (rows) => rows.shift(), 'invalid-checkpoint'],
  ['is ahead of its counter', (rows) => Object.assign(rows[0][1], { frame: 0 }), 'invalid-checkpoint'],
])('refuses a checkpoint whose coroutine %s', (_, damage, code) => {
  const physics = withScripts(spawner);
  physics.startCoroutine(spawner, { left: 5 });
  const checkpoint = structuredClone(physics.captureCheckpoint());
  damage(checkpoint.blocks.find(({ key }) => key === 'coroutines').header);
  expectError(() => withScripts(spawner).restoreCheckpoint(checkpoint), code, 'coroutine');
});
