import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readLevel, tileFlips } from '../src/index.js';
import {
  everyForm,
  jsonLayer,
  pack,
  pattern,
  scatter,
  scatterFrame,
  tmj,
  tmx,
  xmlLayer,
  zstdFrames,
} from './tiled-files.js';

const tiles = pattern(48);
const tilesOf = (file) => [...readLevel(file).layers[0].tiles];

it.each(everyForm)('reads %s with %s data, however it was saved', (_, encoding, file) => {
  const map = readLevel(file);
  expect(map).toMatchObject({ format: 'tiled', size: { x: 8, y: 6, z: 1 }, tileSize: { x: 16, y: 8 } });
  expect(map.layers).toMatchObject([{ name: 'Küche', tiles: Uint32Array.from(tiles), stored: { encoding } }]);
  for (const variant of [
    `\uFEFF${file}`,
    `\n ${file.replaceAll('\n', '\r\n')}\n`,
    Buffer.from(`\uFEFF${file}`),
    Buffer.from(`\uFEFF${file}`, 'utf16le'),
    new TextEncoder().encode(file).buffer,
  ]) {
    expect(readLevel(variant, { name: 'KARTE Ü.TMX' })).toEqual(map);
  }
});

it('reads compressed layers of any length', () => {
  const large = jsonLayer(zstdFrames.large, { encoding: 'base64', compression: 'zstd' });
  expect(tilesOf(tmj([large], { width: 300, height: 300 }))).toEqual(pattern(90_000));
  expect(tilesOf(tmj([{ ...large, data: scatterFrame }], { width: 407, height: 100 }))).toEqual(scatter);
  // Noise does not shrink, so these streams end on either side of a step of the inflater.
  const noise = fc.sample(fc.noBias(fc.integer({ min: 0, max: 2 ** 28 - 1 })), { seed: 1, numRuns: 1100 });
  for (let width = 1000; width < 1100; width++) {
    for (const compression of ['zlib', 'gzip']) {
      const layer = jsonLayer(pack(noise.slice(0, width), compression), { encoding: 'base64', compression });
      expect(tilesOf(tmj([layer], { width, height: 1 }))).toEqual(noise.slice(0, width));
    }
  }
});

it('parts flips from ids', () => {
  const words = [0x80000001, 0x40000002, 0x20000003, 0x10000004, 0xe0000005 | 0, 0x80000000];
  const [layer] = readLevel(tmx(xmlLayer(words.join()), 'width="6" height="1"')).layers;
  const { horizontal, vertical, diagonal, turn120 } = tileFlips;
  expect([...layer.tiles]).toEqual([1, 2, 3, 4, 5, 0]);
  expect([...layer.flips]).toEqual([
    horizontal,
    vertical,
    diagonal,
    turn120,
    horizontal | vertical | diagonal,
    0,
  ]);
});

it('fits an infinite map round its tiles', () => {
  const chunks = [
    { x: -2, y: -2, width: 2, height: 2, data: [0, 0, 0, 7] },
    { x: 0, y: 0, width: 2, height: 2, data: [0, 0x80000008, 0, 0] },
  ];
  const xml = chunks.map(({ x, y, data }) => `<chunk x="${x}" y="${y}" width="2" height="2">${data}</chunk>`);
  const map = readLevel(tmx(xmlLayer(xml.join('')) + xmlLayer(''), 'width="8" height="6" infinite="1"'));
  expect(map).toMatchObject({ origin: { x: -1, y: -1 }, size: { x: 3, y: 2 }, nominalSize: { x: 8, y: 6 } });
  expect(map.layers).toMatchObject([
    { tiles: Uint32Array.of(7, 0, 0, 0, 0, 8), flips: Uint8Array.of(0, 0, 0, 0, 0, 8) },
    { tiles: new Uint32Array(6) },
  ]);
  const layers = [jsonLayer(undefined, { chunks }), jsonLayer(undefined, { chunks: [] })];
  expect(readLevel(tmj(layers, { infinite: true }))).toEqual(map);
});

it('hands down what groups say, and types properties', () => {
  const properties = `<properties>
    <property name="on" type="bool" value="true"/><property name="mass" type="float" value="1.5"/>
    <property name="code" value="007"/><property name="note">a &amp;\nb</property>
    <property name="lock" type="class"><properties><property name="pins" type="int" value="5"/></properties></property>
  </properties>`;
  const body = `<group name="a" visible="0">${properties}<objectgroup/><group name="b">${xmlLayer(tiles)}</group></group>`;
  const expected = { on: true, mass: 1.5, code: '007', note: 'a &\nb', lock: { pins: 5 } };
  const map = readLevel(tmx(body + xmlLayer(tiles, undefined, '2')));
  expect(map.layers).toMatchObject([
    { groups: ['a', 'b'], isVisible: false, properties: expected },
    { name: '2', groups: [], isVisible: true },
  ]);
  const inner = [{ type: 'objectgroup' }, { type: 'group', name: 'b', layers: [jsonLayer(tiles)] }];
  const list = Object.entries(expected).map(([name, value]) => ({ name, value }));
  const outer = { type: 'group', name: 'a', visible: false, properties: list, layers: inner };
  expect(readLevel(tmj([outer, jsonLayer(tiles, { name: '2' })]))).toEqual(map);
});

it('reads lists as arrays, also inside lists and classes', () => {
  const xml = `<properties><property name="none" type="list"/><property name="loot" type="list">
    <item type="int" value="3"/><item value="007"/><item>two\r\nlines</item>
    <item type="list"><item type="bool" value="true"/></item>
    <item type="class" propertytype="Key"><properties>
      <property name="value" type="list"><item type="float" value="0.5"/></property>
    </properties></item>
  </property></properties>`;
  const loot = [
    { type: 'int', value: 3 },
    { type: 'string', value: '007' },
    { type: 'string', value: 'two\nlines' },
    { type: 'list', value: [{ type: 'bool', value: true }] },
    { type: 'class', propertytype: 'Key', value: { value: [{ type: 'float', value: 0.5 }] } },
  ];
  const properties = Object.entries({ none: [], loot }).map(([name, value]) => ({
    name,
    type: 'list',
    value,
  }));
  for (const file of [tmx(xml), tmj([], { properties })])
    expect(readLevel(file).properties).toEqual({
      none: [],
      loot: [3, '007', 'two\nlines', [true], { value: [0.5] }],
    });
});

it('refuses a map in an old code page, and says how to mend it', () => {
  expectError(
    () => readLevel(Buffer.from(tmx(xmlLayer(tiles)), 'latin1')),
    'invalid-level',
    'Save it as UTF-8',
  );
});

const solid = [{ name: 'solid', type: 'bool', value: true }];
it.each([
  [
    'XML',
    '\uFEFF<tileset name="set"><tile id="2" type="Wall"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>',
  ],
  [
    'JSON',
    JSON.stringify({ name: 'set', type: 'tileset', tiles: [{ id: 2, type: 'Wall', properties: solid }] }),
  ],
  [
    'JSON of Tiled 1.9',
    JSON.stringify({ name: 'set', tiles: [{ id: 2, class: 'Wall', properties: solid }] }),
  ],
  [
    'JSON of Tiled 1.1',
    JSON.stringify({ name: 'set', tiles: { 2: { type: 'Wall' } }, tileproperties: { 2: { solid: true } } }),
  ],
])('reads an external tileset in %s', (_, file) => {
  const body =
    '<tileset firstgid="10" source="..\\sets\\Wände.TSX"/><tileset firstgid="90" source="gone.tsj"/>';
  const map = readLevel(tmx(body), {
    readTileset: (path) => ({ '../sets/Wände.TSX': Buffer.from(file) })[path],
  });
  expect(map.tilesets).toMatchObject([
    { name: 'set', firstId: 10, tiles: [{ id: 12, className: 'Wall', properties: { solid: true } }] },
    { source: 'gone.tsj', tiles: [] },
  ]);
  expect(map.missingTilesets).toEqual(['gone.tsj']);
});

it.each([
  [tmx(xmlLayer('1,2')), 'layer "Küche" has 2 tiles, and its size of 8 by 6 needs 48'],
  [tmx(xmlLayer('1,x')), '"x" as tile number 2'],
  [tmj([jsonLayer([1.5])]), '1.5 as tile number 1'],
  [tmj([jsonLayer([2 ** 32])]), 'not a tile id'],
  [tmx(xmlLayer('!', 'encoding="base64"')), 'not base64'],
  [tmx(xmlLayer('AAAA', 'encoding="base64"')), 'holds 3 bytes'],
  [tmx(xmlLayer(pack([1], 'zlib'), 'encoding="base64" compression="zlib"')), 'holds 4 bytes'],
  [
    tmx(xmlLayer('', 'encoding="base64" compression="lzma"')),
    /^readLevel: layer "Küche".compression must be one of .*, but is "lzma"/,
  ],
  [tmx('<layer name="a"/>'), 'layer "a" has no data'],
  [tmx('', 'width="wide" height="1"'), /map.width must be .*, but is "wide"/],
  [tmx('', 'width="1"'), 'map.height is missing'],
  [tmx('', 'width="0" height="1"'), '0 by 1'],
  [tmx('<layer>'), /not valid XML.*line 4/],
  ['{"layers": [', 'not JSON'],
  ['{"name": "a package"}', 'not a Tiled map'],
  ['<html/>', 'not a Tiled map, but "html"'],
  ['<tileset name="a"/>', 'is a tileset. Open a map'],
  ['##', 'not a Tiled map: it starts with "##"'],
  [' ', 'empty'],
])('refuses bad map %#', (file, message) => {
  expectError(() => readLevel(file, { name: 'A.TMJ' }), 'invalid-level', message);
});

it('names a tileset that is bad, and refuses one that comes late', () => {
  const read = (readTileset) => () =>
    readLevel(tmx('<tileset firstgid="1" source="a.tsx"/>'), { readTileset });
  expectError(
    read(() => '<tileset'),
    'invalid-level',
    'tileset "a.tsx" is not valid XML',
  );
  expectError(
    read(() => tmx('')),
    'invalid-level',
    'not a Tiled tileset',
  );
  expectError(
    read(async () => ''),
    'invalid-argument',
    'missingTilesets',
  );
});
