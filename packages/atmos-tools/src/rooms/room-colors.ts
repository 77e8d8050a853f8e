// To colour by room, each room's number takes the place of its voxels' classification.
import { type AtmosSimulation, classificationCodes } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import { createGasPainter, type GasChunk, type GasFilter, gasColors } from '@orrery/sim-drawer';
import { type Color, categoryColors, packColor, type VoxelPainter } from '@orrery/sim-drawer/core';

const OPEN_TO_SPACE = 1;
const BREACHED: Color = [150, 20, 40];

/** Returns the function that numbers a chunk's rooms. Voxels of the outside stay plain open ones. */
export function numberRooms({ rooms }: AtmosSimulation): <Chunk extends GasChunk>(chunk: Chunk) => Chunk {
  const numbers = new Map(
    rooms.list().map((room, index) => [room, room.isOpenToSpace ? OPEN_TO_SPACE : 2 + index]),
  );
  return (chunk) => ({
    ...chunk,
    classification: chunk.classification.map((code, index) => {
      if (code < classificationCodes.open) return code;
      const room = rooms.at(Int3.add(chunk.origin, Int3.fromIndex(index, chunk.size)));
      return room ? numbers.get(room)! : classificationCodes.open;
    }),
  });
}

export function createRoomPainter(filter?: GasFilter): VoxelPainter<GasChunk> {
  const plain = createGasPainter({ coloring: 'classification', filter });
  const breached = packColor(BREACHED);
  return {
    ...plain,
    legend: {
      title: 'Rooms',
      swatches: [
        { label: 'sealed: a colour each', color: categoryColors[1]! },
        { label: 'open to space', color: BREACHED },
        { label: 'outside', color: gasColors.open },
        { label: 'wall', color: gasColors.wall },
      ],
    },
    paint(chunk, voxels, colors) {
      plain.paint(chunk, voxels, colors);
      for (const [at, voxel] of voxels.entries())
        if (chunk.classification[voxel] === OPEN_TO_SPACE) colors[at] = breached;
    },
  };
}
