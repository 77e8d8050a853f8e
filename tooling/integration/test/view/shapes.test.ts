import { PhysicsContext } from '@orrery/physics';
import {
  colliderFromObject,
  createColliderGeometry,
  HeightFieldMesh,
  PhysicsDebugLines,
  shapeFromGeometry,
} from '@orrery/three/physics';
import {
  BoxGeometry,
  BufferGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  PlaneGeometry,
  Raycaster,
  SphereGeometry,
  Vector3,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';

const DOWN = { x: 0, y: -1, z: 0 };

function heightOfWorld(physics, x, z) {
  return physics.query3D.raycast({ origin: { x, y: 50, z }, direction: DOWN, maxDistance: 100 })?.point.y;
}

function heightOfMeshes(object, x, z) {
  object.updateMatrixWorld(true);
  return new Raycaster(new Vector3(x, 50, z), new Vector3().copy(DOWN)).intersectObject(object)[0]?.point.y;
}

/** Rays from above meet the same surface in both, and this many meet any. */
function expectSameSurface(physics, object, leastHits) {
  let hits = 0;
  for (let x = -8.13; x < 8; x += 0.5) {
    for (let z = -8.07; z < 8; z += 0.5) {
      const height = heightOfMeshes(object, x, z);
      expect(heightOfWorld(physics, x, z)).toEqual(height === undefined ? height : expect.closeTo(height, 2));
      if (height !== undefined) hits++;
    }
  }
  expect(hits).toBeGreaterThan(leastHits);
}

/** A binary glTF whose nodes share one corner of a cube, stored as exporters quantise it: normalised and padded. */
function loadCorners(nodes) {
  const points = Int16Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0).map((one) => one * 32767);
  const binary = Buffer.concat(
    [points, Uint16Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3)].map(({ buffer }) => Buffer.from(buffer)),
  );
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes,
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    buffers: [{ byteLength: binary.length }],
    bufferViews: [
      { buffer: 0, byteLength: 32, byteStride: 8 },
      { buffer: 0, byteOffset: 32, byteLength: 24 },
    ],
    accessors: [
      {
        bufferView: 0,
        componentType: 5122,
        normalized: true,
        count: 4,
        type: 'VEC3',
        min: [0, 0, 0],
        max: [32767, 32767, 32767],
      },
      { bufferView: 1, componentType: 5123, count: 12, type: 'SCALAR' },
    ],
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const parts = [
    words(json.length),
    Buffer.from('JSON'),
    json,
    words(binary.length),
    Buffer.from('BIN\0'),
    binary,
  ];
  const file = Buffer.concat([Buffer.from('glTF'), words(2, 28 + json.length + binary.length), ...parts]);
  return new GLTFLoader().parseAsync(new Uint8Array(file).buffer, '');
}

test.each(['triangle-mesh', 'convex-hull'])(
  'a glTF scene with mirrored nodes becomes the %s that is drawn',
  async (type) => {
    const { scene } = await loadCorners([
      { children: [1, 2], rotation: [0, 0.6, 0, 0.8], scale: [1, 2, 1] },
      { mesh: 0, translation: [1, 0, 0], scale: [3, 1, 3] },
      { mesh: 0, translation: [-1, 0, 0], scale: [-3, 1, 3] },
    ]);
    scene.position.set(1, 2, -1);
    scene.scale.set(1, 1, -1.5);
    const physics = new PhysicsContext();
    const body = physics.createBody({ ...colliderFromObject(scene, { type }), density: 1 });
    expectSameSurface(physics, scene, 40);
    expect(body.mass).toBeCloseTo((2 * (3 * 2 * 3 * 1.5)) / 6, 4);
  },
);

test('cuboids fit boxes that are turned, mirrored, sheared or instanced, and a filter leaves nodes out', () => {
  const box = new BoxGeometry(2, 1, 3).translate(0.5, 0, 0);
  const [turned, sheared, decoration] = [0, 1, 2].map(() => new Mesh(box));
  turned.rotation.set(0.3, 0.5, 0.1);
  turned.scale.set(1, -2, 1);
  sheared.rotation.set(0.4, 0, 0.5);
  const stretched = new Group().add(sheared).translateX(4);
  stretched.scale.y = 2;
  const row = new InstancedMesh(box, undefined, 2).translateX(-5);
  for (const at of [0, 1]) row.setMatrixAt(at, new Matrix4().makeTranslation(0, at, 5 * at - 4));
  const level = new Group().add(turned, stretched, row, decoration.translateY(9));
  const placed = colliderFromObject(level, { type: 'cuboid', filter: (node) => node !== decoration });
  expect(placed.shape.parts.map(({ shape }) => shape.type)).toEqual([
    'cuboid',
    'convex-hull',
    'cuboid',
    'cuboid',
  ]);
  const physics = new PhysicsContext();
  physics.createCollider(placed);
  expectSameSurface(physics, level.remove(decoration), 80);
});

test('a geometry gives a plain shape, a flat one a thin cuboid, and an empty one an error', () => {
  expect(shapeFromGeometry(new BoxGeometry(1, 2, 3), 'cuboid')).toEqual({
    type: 'cuboid',
    size: { x: 1, y: 2, z: 3 },
  });
  expect(shapeFromGeometry(new SphereGeometry(2), 'sphere')).toEqual({
    type: 'sphere',
    radius: expect.closeTo(2, 5),
  });
  expect(shapeFromGeometry(new PlaneGeometry(4, 5), 'cuboid').size).toEqual({ x: 4, y: 5, z: 0.01 });
  const half = new BoxGeometry().toNonIndexed();
  half.setDrawRange(6, 18);
  expect(shapeFromGeometry(half).indices).toHaveLength(18);
  expect(() => shapeFromGeometry(new BufferGeometry())).toThrow('no triangles');
  expect(() => shapeFromGeometry(half, 'ball')).toThrow('sphere');
  expect(() => colliderFromObject({ scene: new Group() })).toThrow("glTF's scene");
});

test("a height field's mesh is the surface that bodies meet, also after an edit and a rewind", () => {
  const physics = new PhysicsContext();
  const heights = Array.from({ length: 20 }, (_, at) => (at * at) % 3);
  const field = physics.gridWorld.createHeightField({
    columns: 5,
    rows: 4,
    spacing: { x: 1.5, z: 2 },
    heights,
  });
  const collider = physics.createCollider({ shape: field.shape });
  const mesh = new HeightFieldMesh(field);
  const before = physics.captureCheckpoint();
  field.setHeight(1, 1, 4);
  field.setHoles({ column: 2, row: 1 });
  expect([mesh.update(), mesh.update()]).toEqual([true, false]);
  expectSameSurface(physics, mesh, 100);
  physics.restoreCheckpoint(before);
  mesh.update();
  expectSameSurface(physics, mesh, 100);
  expectSameSurface(physics, new Mesh(createColliderGeometry(physics, collider.id)), 100);
});

test('debug lines outline the colliders as they are now', () => {
  const physics = new PhysicsContext();
  const lines = new PhysicsDebugLines(physics);
  physics.createCollider({
    shape: { type: 'cuboid', size: { x: 2, y: 2, z: 2 } },
    position: { x: 5, y: 0, z: 0 },
  });
  lines.update();
  lines.geometry.computeBoundingBox();
  expect([lines.geometry.attributes.position.count, ...lines.geometry.boundingBox.max]).toEqual([
    24, 6, 1, 1,
  ]);
});
