import { expect, it } from 'vitest';
import { describeLevel, outlinesOf, readLevel } from '../src/index.js';

const map = (body, attributes = '') =>
  `<map width="4" height="2" tilewidth="16" tileheight="16" ${attributes}>${body}</map>`;
const layer = (tiles, name = 'L') => `<layer name="${name}"><data encoding="csv">${tiles}</data></layer>`;
const objects = (body, attributes = '') => `<objectgroup name="O" ${attributes}>${body}</objectgroup>`;
/** Its one tile has a shape that no flip or turn leaves as it is. */
const WEDGE =
  '<tile id="0" type="wedge"><objectgroup><object x="0" y="0"><polygon points="0,0 8,0 0,4"/></object></objectgroup></tile>';
const tileset = `<tileset firstgid="1" tilewidth="16" tileheight="16">${WEDGE}</tileset>`;
const [H, V, D] = [2 ** 31, 2 ** 30, 2 ** 29];

const pixelsOf = (level) =>
  [...outlinesOf(level)].map(({ points }) => points.map(({ x, y }) => `${16 * x},${16 * y}`).join(' '));

it("applies a tile's flips to its shapes, the diagonal one first", () => {
  const level = readLevel(map(tileset + layer([1, H + 1, V + 1, D + 1, D + H + 1, 0, 0, 0])));
  expect(pixelsOf(level)).toEqual([
    '0,0 8,0 0,4',
    '32,0 24,0 32,4',
    '32,16 40,16 32,12',
    '48,0 48,8 52,0',
    '16,16 16,24 12,16',
  ]);
});

it("stands a tall tile on its cell, and adds the tileset's and the groups' offsets", () => {
  const tall = `<tileset firstgid="1" tilewidth="16" tileheight="32"><tileoffset x="1" y="2"/>${WEDGE}</tileset>`;
  const level = readLevel(map(`${tall}<group offsetx="4">${layer([0, 0, 0, 0, 1, 0, 0, 0])}</group>`));
  expect(pixelsOf(level)).toEqual(['5,2 13,2 5,6']);
});

it('turns objects about their position, and scales and flips tile objects', () => {
  const level = readLevel(
    map(
      tileset +
        objects(
          `<object x="16" y="0" width="16" height="8" rotation="90"/>
          <object x="4" y="4"><polyline points="0,0 8,2"/></object>
          <object name="spawn" x="8" y="24"><point/></object>
          <object gid="${H + 1}" x="0" y="32" width="32" height="32"/>
          <object x="0" y="0" width="9" height="9"><text>Hello</text></object>`,
          'offsety="2"',
        ),
    ),
  );
  expect(pixelsOf(level)).toEqual(['8,18 8,2 16,2 16,18', '4,6 12,8', '8,26', '32,2 16,2 32,10']);
  expect([...outlinesOf(level)].map(({ type }) => type)).toEqual(['polygon', 'polyline', 'point', 'polygon']);
  expect(describeLevel(level)).toMatchObject({
    shapedTiles: 1,
    objectLayers: [{ objects: { 2: { name: 'spawn', shape: 'point' } } }],
  });
});

it('fills objects in from templates, in XML and JSON, and lists those that are missing', () => {
  const files = {
    'sets/t.tsx': `<tileset tilewidth="16" tileheight="16">${WEDGE}</tileset>`,
    'things/wedge.tx': `<template><tileset firstgid="1" source="../sets/t.tsx"/><object name="a" gid="1" width="16" height="16">
      <properties><property name="x" value="1"/><property name="y" value="1"/></properties></object></template>`,
    'ball.tj': JSON.stringify({
      type: 'template',
      object: { type: 'ball', ellipse: true, width: 8, height: 8 },
    }),
  };
  const body = `<object template="things/wedge.tx" x="16" y="16"><properties><property name="y" value="2"/></properties></object>
    <object template="ball.tj" x="0" y="0" height="4"/><object template="gone.tx" x="0" y="0"/>`;
  for (const [sets, id] of [
    ['<tileset firstgid="7" source="sets/t.tsx"/>', 7],
    ['', 2 ** 27],
  ]) {
    const level = readLevel(map(sets + objects(body)), { readTileset: (path) => files[path] });
    expect(level.objectLayers[0].objects.slice(0, 2)).toMatchObject([
      { name: 'a', tile: id, properties: { x: '1', y: '2' } },
      { className: 'ball', shape: 'ellipse', size: { x: 8, y: 4 } },
    ]);
    expect([pixelsOf(level)[0], level.missingFiles]).toEqual(['16,0 24,0 16,4', ['gone.tx']]);
  }
});

it("joins a world's maps, each with its own tilesets", () => {
  const files = {
    'a.tmx': map(layer([1, 0, 0, 0, 0, 0, 0, 0])),
    'east/b.tmx': map(
      `<tileset firstgid="1" source="../t.tsx"/>${layer([1, 0, 0, 0, 0, 0, 0, 0])}${objects('<object x="1" y="1"/>')}`,
    ),
    't.tsx': `<tileset tilewidth="16" tileheight="16">${WEDGE}</tileset>`,
  };
  const read = (world) =>
    readLevel(JSON.stringify(world), { name: 'w.world', readTileset: (path) => files[path] });
  const level = read({
    type: 'world',
    maps: [
      { fileName: 'a.tmx', x: -64, y: 0 },
      { fileName: 'east/b.tmx', x: 0, y: 16 },
      { fileName: 'c.tmx' },
    ],
  });
  expect(level).toMatchObject({
    size: { x: 8, y: 3 },
    origin: { x: -4, y: 0 },
    missingFiles: ['c.tmx'],
    missingTilesets: [],
  });
  expect([level.layers.length, level.layers[0].tiles[0], level.layers[0].tiles[12]]).toEqual([1, 1, 2]);
  expect(pixelsOf(level)).toEqual(['64,16 72,16 64,20', '65,17']);
  expect(() => read({ patterns: [{ regexp: 'a' }] })).toThrow(/pattern/);
});

it('names the object that is malformed', () => {
  expect(() =>
    readLevel(map(objects('<object x="0" y="0"><polygon points="0,0 1,oops"/></object>'))),
  ).toThrow(/object number 1 of layer "O"/);
});
