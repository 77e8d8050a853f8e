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

/**
 * The `rulesVersion` of a stack and of each kind of member in it. The stack is disposed.
 * @param {import('@orrery/runtime').Stack} stack
 * @returns {import('../version-rule.js').Versions}
 */
export function rulesOf(stack) {
  /** @type {(checkpoint: import('@orrery/runtime').Checkpoint) => [string, number][]} */
  const list = ({ info, members }) => [
    [info.kind, info.rulesVersion],
    ...members.flatMap(({ checkpoint }) => list(checkpoint)),
  ];
  const rules = Object.fromEntries(list(stack.captureCheckpoint()));
  stack.dispose();
  return rules;
}

/** @type {import('./index.js').Case[]} */
export const sceneCases = builtInScenes
  .filter((scene) => !scene.options.includes('device'))
  .map((scene) => ({
    name: `scenes/${scene.name}`,
    run: () => runThroughSave(() => startScene(scene), scene.ticks),
    versions: () => ({ scene: scene.version ?? 1, ...rulesOf(startScene(scene)) }),
    packages() {
      const { members } = startScene(scene).captureCheckpoint();
      return ['scenes', ...members.map(({ checkpoint }) => checkpoint.info.kind.replace('atmos', 'api'))];
    },
  }));
