import type { ChunkSnapshot } from '@orrery/api';
import { createGasPainter, VoxelMesher } from '@orrery/sim-drawer';
import { race } from '../../measure.js';
import { createStirred } from '../atmos/worlds.js';

const CHUNKS = { x: 8, y: 8, z: 4 };
const DECK_HEIGHT = 8;

/** Does all of a mesher's work, which must be of one type. */
function drain(mesher: VoxelMesher<ChunkSnapshot>, type: 'mesh' | 'colors'): number {
  let faceCount = 0;
  for (let update = mesher.takeUpdate(); update; update = mesher.takeUpdate()) {
    if (update.type !== type) throw new Error(`Chunk ${update.key} gave "${update.type}", not "${type}".`);
    faceCount += update.mesh.faceCount;
  }
  return faceCount;
}

/** Takes the snapshots of two ticks in turn, on 1,048,576 awake voxels: by new colours, and by new meshes. */
export function raceRecolouring(hasDecks: boolean): { recolour: number; remesh: number; faceCount: number } {
  const simulation = createStirred(CHUNKS);
  // Decks, with space between them, show five times the faces that a solid block does.
  for (let z = 0; hasDecks && z < 64; z += DECK_HEIGHT) {
    simulation.editBox({ min: { x: 0, y: 0, z }, max: { x: 127, y: 127, z }, classification: 'void' });
    simulation.editBox({
      min: { x: 0, y: 0, z: z + 1 },
      max: { x: 127, y: 127, z: z + 1 },
      classification: 'solid',
      clearGas: true,
    });
  }
  const ticks = [0, 1].map(() => {
    simulation.tick();
    return simulation.chunks.map((chunk) => simulation.getChunkSnapshot(chunk));
  });
  const painter = createGasPainter({ range: { min: 0, max: 300_000 } });
  const kept = new VoxelMesher<ChunkSnapshot>({ painter });
  kept.setChunks(ticks[0]!);
  const faceCount = drain(kept, 'mesh');
  let turn = 0;
  const times = race(
    {
      recolour() {
        kept.setChunks(ticks[++turn % 2]!);
        if (drain(kept, 'colors') !== faceCount) throw new Error('Some chunks kept their colours.');
      },
      remesh() {
        const fresh = new VoxelMesher<ChunkSnapshot>({ painter });
        fresh.setChunks(ticks[turn % 2]!);
        drain(fresh, 'mesh');
      },
    },
    { warmUps: 5, rounds: 21 },
  );
  return { ...times, faceCount };
}
