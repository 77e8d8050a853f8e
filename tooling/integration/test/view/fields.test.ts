import { AtmosSimulation, realGases } from '@orrery/api';
import { FireSimulation } from '@orrery/fire-gpu';
import { SandWorld } from '@orrery/sand';
import { FireObject } from '@orrery/three/fire';
import { GasObject } from '@orrery/three/gas';
import { SandObject } from '@orrery/three/sand';
import { Box3, Raycaster, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { device } from '../fire/device.js';

function boundsOf(object) {
  const { min, max } = new Box3().setFromObject(object, true);
  return [...min, ...max].map((value) => Math.round(100 * value) / 100 + 0);
}

test('gas is drawn where it is, in metres with y up, and follows edits and restores', () => {
  const deck = new AtmosSimulation({ config: { gases: realGases, voxelVolume: 8 } });
  deck.createChunk({ x: 0, y: 0, z: 0 });
  const fill = (min, max) => deck.editBox({ min, max, air: true });
  fill({ x: 1, y: 2, z: 3 }, { x: 1, y: 2, z: 4 });
  const gas = new GasObject(deck);
  expect(boundsOf(gas)).toEqual([2, 6, 4, 4, 10, 6]);
  const before = deck.world.captureCheckpoint();
  fill({ x: 5, y: 2, z: 3 }, { x: 5, y: 2, z: 3 });
  gas.update();
  expect(boundsOf(gas)).toEqual([2, 6, 4, 12, 10, 6]);
  deck.world.restoreCheckpoint(before);
  gas.update();
  expect(boundsOf(gas)).toEqual([2, 6, 4, 4, 10, 6]);
});

test('a cell of sand shows at x, -y, facing +z, wherever the view scrolls', () => {
  const world = new SandWorld();
  world.fillRect({ x: 12, y: 21, width: 2, height: 2, material: 'stone' });
  const look = { sky: false, edges: false, light: false };
  const sand = new SandObject(world, { x: 10, y: 20, width: 8, height: 8, cellSize: 0.5, ...look });
  const opacityAt = (x, y) => {
    sand.updateMatrixWorld();
    const [{ uv }] = new Raycaster(new Vector3(x, y, 1), new Vector3(0, 0, -1)).intersectObject(sand);
    const { data, width, height } = sand.material.map.image;
    return data[4 * (Math.floor(uv.y * height) * width + Math.floor(uv.x * width)) + 3];
  };
  for (const changes of [{}, { x: 8, y: 19, width: 16 }]) {
    sand.update(changes);
    expect([opacityAt(6.2, -10.7), opacityAt(6.2, -13.2)]).toEqual([255, 0]);
  }
  expect(boundsOf(sand)).toEqual([4, -13.5, 0, 12, -9.5, 0]);
});

test('fire shows its cells and flames, and a restore to the same tick count puts them out', async () => {
  const fire = new FireSimulation({ device, size: { x: 4, y: 4, z: 4 } });
  const object = new FireObject(fire, { cellSize: 2, showsGround: false });
  const start = fire.captureCheckpoint();
  const growTree = async (heat) => {
    fire.registerChange({ cell: { x: 1, y: 2, z: 3 }, material: 'tree', heat });
    for (let tick = 0; tick < 2; tick++) {
      await fire.whenReady();
      fire.tick();
    }
    object.update();
    return [...object.sprites.flames.geometry.attributes.cell.array.subarray(0, 3)];
  };
  expect(await growTree(15)).toEqual([1.5, 2.5, 3.5]);
  expect(boundsOf(object)).toEqual([2, 6, 4, 4, 8, 6]);
  fire.restoreCheckpoint(start);
  expect(await growTree(0)).toEqual([]);
});
