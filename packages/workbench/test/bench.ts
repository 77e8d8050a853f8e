import { expect, onTestFinished } from 'vitest';
import { Workbench } from '../src/index.js';

/** A workbench whose files are a map, with `run(op, args)` for short. */
export function createBench(options = {}) {
  const disk = new Map();
  const files = {
    read(path) {
      if (disk.has(path)) return disk.get(path);
      throw Object.assign(new Error('missing'), { code: 'ENOENT' });
    },
    async write(path, bytes) {
      if (path.startsWith('locked/')) throw Object.assign(new Error('locked'), { code: 'EACCES' });
      disk.set(path, bytes);
    },
  };
  const workbench = new Workbench({ files, ...options });
  onTestFinished(() => workbench.dispose());
  // Both ways through a clone, as to and from a worker.
  const run = async (op, args) => structuredClone(await workbench.run(structuredClone({ op, ...args })));
  const hash = async () => (await run('observe')).hash;
  const refuses = (op, args, code, message = '') =>
    expect(run(op, args)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  const voxel = async (x, y, more = {}) =>
    (await run('sampleVoxels', { positions: [{ x, y }], ...more })).voxels[0];
  return { workbench, disk, run, hash, refuses, voxel };
}

/** One flat chunk of 4 by 4 voxels, full of air, beside an empty physics world. */
export async function createRoom() {
  const bench = createBench();
  await bench.run('createProject');
  await bench.run('addSimulation', { flat: true, chunkSize: { x: 4, y: 4 }, label: 'room' });
  await bench.run('addChunk', { chunk: { x: 0, y: 0 } });
  await bench.run('fillChunk', { chunk: { x: 0, y: 0 }, gases: 'air' });
  return bench;
}
