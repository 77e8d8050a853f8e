import { Int3 } from '@orrery/maths';

export const WALL = -1;
export const VOID = -2;

/** A chunk of gas whose voxels come from their global coordinates. */
export function gasChunk(position, size, voxelAt = (_) => ({})) {
  const origin = Int3.mul(position, size);
  const voxels = Array.from({ length: size.x * size.y * size.z }, (_, index) =>
    voxelAt(Int3.add(origin, Int3.fromIndex(index, size))),
  );
  return {
    position,
    origin,
    size,
    isAwake: true,
    classification: Int32Array.from(voxels, ({ code = 0 }) => code),
    pressure: Float64Array.from(voxels, ({ pressure = 0 }) => pressure),
    temperature: Float64Array.from(voxels, ({ temperature = 0 }) => temperature),
    moles: { oxygen: Float64Array.from(voxels, ({ oxygen = 0 }) => oxygen) },
    wind: Float64Array.from(voxels.flatMap(({ wind = [0, 0, 0] }) => wind)),
  };
}

export function drain(mesher) {
  const updates = [];
  for (let update = mesher.takeUpdate(); update; update = mesher.takeUpdate()) updates.push(update);
  return updates;
}

export function colorsOf(painter, chunk) {
  const voxels = Uint32Array.from(
    { length: chunk.size.x * chunk.size.y * chunk.size.z },
    (_, index) => index,
  );
  const words = new Uint32Array(voxels.length);
  painter.paint(chunk, voxels, words);
  return Array.from(voxels, (index) => [...new Uint8Array(words.buffer, 4 * index, 3)]);
}
