import { AtmosWorld, defineService } from '@orrery/api';
import { checkDeterminism, replayAsync, Timeline } from '@orrery/runtime';
import { builtInScenes, startScene } from '@orrery/scenes';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { device } from '../fire/device.js';

/** A change from outside, for each kind of engine. */
const edits = {
  atmos: (world) => world.createContainer({ volume: 1 }).addGas({ gas: 0, moles: 3 }),
  station: (station) => station.layPipe({ path: [{ x: 2, y: 2 }] }),
  physics: (physics) =>
    physics.createBody({ shape: { type: 'sphere', radius: 0.5 }, position: { x: 0, y: 9, z: 0 } }),
  fire: (fire) => fire.registerChange({ cell: 3, heat: 15, water: 1 }),
  ecs: (context) => context.createEntity(),
  sand: (sand) => sand.fillCircle({ x: 40, y: 8, radius: 3, material: 'sand' }),
};

async function advance(stack, count) {
  for (let i = 0; i < count; i++) {
    await stack.whenReady?.();
    stack.tick();
  }
}

it.each(builtInScenes)('$name is edited, rewound, branched, saved and replayed', async (scene) => {
  const size = scene.options.includes('size') ? { x: 24, y: 16, z: 6 } : undefined;
  const start = () => startScene(scene, scene.options.includes('device') ? { device, size } : {});
  const stack = start();
  const edit = () => {
    for (const { simulation } of stack.engines) edits[simulation.info.kind](simulation);
  };
  expect(await checkDeterminism(stack, { ticks: 2, beforeTick: edit })).toBeUndefined();
  const timeline = new Timeline(stack, { hashInterval: 1, checkpointInterval: 4 });
  await advance(stack, 8);
  const unedited = stack.computeStateHash();
  await timeline.seek({ tickCount: 7 });
  timeline.createBranch('edited');
  edit();
  await advance(stack, 3);
  const edited = stack.computeStateHash();
  expect(edited).not.toBe(unedited);
  await timeline.selectBranch('main');
  expect(stack.computeStateHash()).toBe(unedited);

  const copy = start();
  await replayAsync(copy, decodeSave(encodeSave(timeline.toRecording('edited'))).recording);
  expect(copy.computeStateHash()).toBe(edited);
  for (const world of [stack, copy]) world.dispose();
});

it('an atmosphere world records and replays by itself, under the rules for services and solvers', async () => {
  const world = new AtmosWorld({ config: { gases: [{ name: 'oxygen' }] } });
  const bus = defineService('bus');
  const log = [];
  let onSolve = () => {};
  world.services.register(bus, log);
  const solver = {
    solve() {
      world.services.require(bus).push(world.isReplaying ? 'again' : 'live');
      onSolve();
    },
    onRestored: () => log.push('restored'),
  };
  world.solvers.register('mod', solver);

  const recorder = world.startRecording();
  expectError(() => world.services.unregister(bus), 'recording');
  const tank = world.createContainer({ volume: 1 });
  world.tick();
  for (const moles of [1, 2]) tank.addGas({ gas: 'oxygen', moles });
  world.tick();
  const recording = recorder.stop();

  world.replay(recording, { to: { tickCount: 1, sequence: 2 } });
  expect([log.splice(0), world.containers[0].totalMoles]).toEqual([['live', 'live', 'restored', 'again'], 1]);

  onSolve = () => world.services.unregister(bus);
  expect(() => world.replay(recording)).toThrow('services.unregister');
  expect([log.splice(0), world.containers[0].totalMoles]).toEqual([['restored', 'again', 'restored'], 1]);

  onSolve = () => {};
  await world.createTimeline({ recording }).seek({ tickCount: 2 });
  expect(world.containers[0].totalMoles).toBe(3);
});
