import { describeLevel, readLevel } from '@orrery/levels';
import { createLevelScene, startScene } from '@orrery/scenes';

/** Each file's figures, and the hash of its gas after a few ticks. Files are lists of bytes. */
export default function readAll(files) {
  return files.map((bytes) => {
    const level = readLevel(Uint8Array.from(bytes));
    const stack = startScene(createLevelScene('level', level));
    for (let tick = 0; tick < 3; tick++) stack.tick();
    return { figures: describeLevel(level), hash: `${stack.computeStateHash()}` };
  });
}
