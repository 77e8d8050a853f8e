import { Int3, Vec3 } from '@orrery/maths';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGasPainter, drawWindArrows, rampColor, VoxelMesher } from '../src/index.js';
import { drain, gasChunk, VOID, WALL } from './chunks.js';

const at = Int3.create;
const SIZE = at(3, 2, 2);
const summary = (updates) => updates.map(({ type, key }) => `${type} ${key}`).sort();

function twoChunks(options = {}) {
  const mesher = new VoxelMesher({ painter: createGasPainter(options) });
  mesher.setChunks([gasChunk(at(0), SIZE), gasChunk(at(1), SIZE)]);
  return { mesher, first: drain(mesher) };
}

/** Each face as its voxel and normal, checking on the way that it lies on that side and faces outwards. */
function facesOf({ chunk, mesh }) {
  return Array.from(mesh.voxels, (voxel, face) => {
    const local = Int3.fromIndex(voxel, chunk.size);
    const normal = at(...mesh.normals.subarray(16 * face, 16 * face + 3));
    const [a, b, c] = [0, 1, 2].map((corner) =>
      at(...mesh.positions.subarray(3 * mesh.indices[6 * face + corner])),
    );
    expect(Vec3.dot(Vec3.cross(Vec3.sub(b, a), Vec3.sub(c, a)), normal)).toBe(1);
    expect(Int3.sub(Int3.add(a, c), Int3.add(local, local))).toEqual(Int3.add(normal, at(1, 1, 1)));
    return JSON.stringify([Int3.add(chunk.origin, local), normal]);
  });
}

test('after any edits, cuts and removals, the meshes hold exactly the exposed faces', () => {
  const position = fc.tuple(...Array(3).fill(fc.integer({ min: -1, max: 0 }))).map((xyz) => at(...xyz));
  const corner = fc.tuple(...Array(3).fill(fc.integer({ min: -3, max: 3 }))).map((xyz) => at(...xyz));
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        position,
        codes: fc.array(fc.constantFrom(0, WALL, VOID), { minLength: 12, maxLength: 12 }),
      }),
    },
    fc.record({ position }),
    fc.record({ cut: fc.option(fc.record({ min: corner, max: corner }), { nil: undefined, freq: 2 }) }),
    fc.record({ take: fc.nat(3) }),
  );
  const normals = [at(-1), at(1), at(0, -1), at(0, 1), at(0, 0, -1), at(0, 0, 1)];
  const property = fc.property(fc.array(step, { minLength: 8, maxLength: 30 }), (steps) => {
    const mesher = new VoxelMesher({ painter: createGasPainter() });
    const chunks = new Map();
    const drawn = new Map();
    const show = (update) =>
      update && (update.mesh ? drawn.set(update.key, update) : drawn.delete(update.key));
    let cut;
    for (const { position, codes, take, ...rest } of steps) {
      if (codes) {
        const chunk = { ...gasChunk(position, SIZE), classification: Int32Array.from(codes) };
        chunks.set(JSON.stringify(position), chunk);
        mesher.setChunk(chunk);
      } else if (position) {
        chunks.delete(JSON.stringify(position));
        mesher.removeChunk(position);
      } else if (take === undefined) {
        cut = rest.cut;
        mesher.setCut(cut);
      } else for (let count = 0; count < take; count++) show(mesher.takeUpdate());
    }
    drain(mesher).forEach(show);

    const isShown = (voxel) =>
      (chunks.get(JSON.stringify(Int3.floorDiv(voxel, SIZE)))?.classification[
        Int3.toIndex(Int3.floorMod(voxel, SIZE), SIZE)
      ] ?? VOID) !== VOID &&
      (!cut || ['x', 'y', 'z'].every((axis) => voxel[axis] >= cut.min[axis] && voxel[axis] <= cut.max[axis]));
    const expected = [...chunks.values()]
      .flatMap(({ origin }) =>
        Array.from({ length: 12 }, (_, index) => Int3.add(origin, Int3.fromIndex(index, SIZE))),
      )
      .filter(isShown)
      .flatMap((voxel) =>
        normals
          .filter((normal) => !isShown(Int3.add(voxel, normal)))
          .map((normal) => JSON.stringify([voxel, normal])),
      );
    expect([...drawn.values()].flatMap(facesOf).sort()).toEqual(expected.sort());
  });
  fc.assert(property, { seed: 8, numRuns: 150 });
});

test('a change of readings rewrites the colours and keeps the mesh', () => {
  const { mesher, first } = twoChunks({ range: { min: 0, max: 100 } });
  expect(summary(first)).toEqual(['mesh 0,0,0', 'mesh 1,0,0']);
  mesher.setChunk(gasChunk(at(0), SIZE, () => ({ pressure: 100 })));
  const updates = drain(mesher);
  expect(summary(updates)).toEqual(['colors 0,0,0']);
  expect(updates[0].mesh).toBe(first[0].mesh);
  expect([...updates[0].mesh.colors.subarray(-4)]).toEqual([...rampColor(1), 255]);
});

test('a chunk that looks the same gives no update', () => {
  const { mesher } = twoChunks();
  mesher.setChunk(gasChunk(at(0), SIZE, () => ({ pressure: 1 })));
  mesher.setPainter(createGasPainter());
  expect(drain(mesher)).toEqual([]);
});

test('a neighbour is built again only when the voxels that face it change', () => {
  const { mesher } = twoChunks();
  const holed = (...columns) => gasChunk(at(0), SIZE, ({ x }) => ({ code: columns.includes(x) ? VOID : 0 }));
  mesher.setChunk(holed(1));
  expect(summary(drain(mesher))).toEqual(['mesh 0,0,0']);
  mesher.setChunk(holed(1, 2));
  expect(summary(drain(mesher))).toEqual(['mesh 0,0,0', 'mesh 1,0,0']);
});

test('a chunk of another size, but as many voxels, gets a new mesh', () => {
  const { mesher } = twoChunks();
  mesher.setChunks([gasChunk(at(0), at(12, 1, 1)), gasChunk(at(1), at(12, 1, 1))]);
  expect(drain(mesher).map(({ mesh }) => mesh.faceCount)).toEqual([49, 49]);
});

test('a filter on values follows the readings', () => {
  const { mesher, first } = twoChunks({ filter: { within: { min: 50, max: 100 } } });
  expect(first.map(({ mesh }) => mesh.faceCount)).toEqual([0, 0]);
  mesher.setChunk(gasChunk(at(0), SIZE, ({ x, y, z }) => ({ pressure: x + y + z === 0 ? 70 : 200 })));
  expect(drain(mesher).map(({ mesh }) => mesh.faceCount)).toEqual([6]);
});

test('in a relief, walls stand above the gas and show their sides', () => {
  const mesher = new VoxelMesher({ painter: createGasPainter(), isRelief: true });
  const chunk = gasChunk(at(), at(2, 1, 1), ({ x }) => (x === 0 ? { code: WALL } : { wind: [0, 9, 0] }));
  mesher.setChunk(chunk);
  const [{ mesh }] = drain(mesher);
  expect([...mesh.voxels]).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
  expect(mesh.positions.at(-1)).toBe(0.125);

  const arrows = drawWindArrows(chunk, mesh, { fullSpeed: 9 });
  expect(arrows).toHaveLength(2 * 18);
  expect([...arrows.subarray(18, 24)]).toEqual(
    [1.5, 0.05, 0.165, 1.5, 0.95, 0.165].map((value) => expect.closeTo(value)),
  );
});
