import { crc32, deflateRawSync } from 'node:zlib';
import { defineCommand, defineSystem, Stack, startRecording } from '@orrery/runtime';

export const counter = defineSystem({
  key: 'counter',
  version: 1,
  state: { total: 0n, recent: new Float32Array(4) },
  tick(state, { tickCount }) {
    state.recent[tickCount % 4] = tickCount / 3;
  },
});

export const add = defineCommand({
  key: 'add',
  apply({ amount }, { stateOf }) {
    stateOf(counter).total += amount;
  },
});

export const createStack = () =>
  new Stack({ members: [counter], commands: [add], game: { id: 'counting', version: 3 } });

export function record() {
  const stack = createStack();
  const recorder = startRecording(stack, { hashInterval: 2, checkpointInterval: 4 });
  for (let tick = 0; tick < 9; tick++) {
    if (tick % 3 === 0) stack.apply(add.create({ amount: 2n ** 70n }));
    stack.tick();
  }
  return recorder.stop();
}

export const info = { kind: 'plain', stateVersion: 1, rulesVersion: 1, tickRate: 20 };

export const checkpointOf = (header, blocks = []) => ({ info, tickCount: 5, header, blocks, members: [] });

/** Builds a file from docs/file-format.md with Node's zlib alone. A section is its bytes, or { stored, size }. */
export function assemble(sections, version = 1) {
  const header = Buffer.alloc(64);
  header.write('\x89ORR\r\n\x1a\n', 'latin1');
  header.writeUInt32LE(version, 8);
  const bodies = sections.map((section, index) => {
    const stored = section.stored ?? deflateRawSync(section);
    header.writeUInt32LE(stored.length, 12 + 12 * index);
    header.writeUInt32LE(section.size ?? Buffer.byteLength(section), 16 + 12 * index);
    header.writeUInt32LE(crc32(stored), 20 + 12 * index);
    return stored;
  });
  header.writeUInt32LE(crc32(header.subarray(0, 60)), 60);
  return Buffer.concat([header, ...bodies]);
}
