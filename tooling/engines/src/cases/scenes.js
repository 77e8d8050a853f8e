import { builtInScenes, startScene } from '@orrery/scenes';
import { decodeSave, encodeSave } from '@orrery/serialization';

/**
 * Runs a world to its end by way of a file: half-way, it is saved and goes on in a fresh instance. The hash is
 * that of an unbroken run.
 * @param {() => import('@orrery/runtime').Stack} start
 * @param {number} ticks
 * @returns {bigint}
 */
export function runThroughSave(start, ticks) {
  const first = start();
  while (first.tickCount < ticks / 2) first.tick();
  const bytes = encodeSave(first.captureCheckpoint());
  first.dispose();

  const second = start();
  second.restoreCheckpoint(decodeSave(bytes).checkpoint);
  while (second.tickCount < ticks) second.tick();
  const hash = second.computeStateHash();
  second.dispose();
  return hash;
}

/** @type {import('./index.js').Case[]} */
export const sceneCases = builtInScenes
  .filter((scene) => !scene.options.includes('device'))
  .map((scene) => ({
    name: `scenes/${scene.name}`,
    run: () => runThroughSave(() => startScene(scene), scene.ticks),
    packages() {
      const { members } = startScene(scene).captureCheckpoint();
      return ['scenes', ...members.map(({ checkpoint }) => checkpoint.info.kind.replace('atmos', 'api'))];
    },
  }));
