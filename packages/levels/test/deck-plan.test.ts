import { readFileSync } from 'node:fs';
import { expectError, externalData } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { deckTiles, describeLevel, readDeckPlan } from '../src/index.js';

const text = '     \n ### \n #.D \n ##  \n     \n';

it('reads one tile a character, and pads short rows with void', () => {
  const { void: _, floor: f, wall: w, door: d } = deckTiles;
  expect(readDeckPlan('###\n#.D\n\n #')).toEqual({
    format: 'deck-plan',
    size: { x: 3, y: 4, z: 1 },
    tiles: Uint8Array.of(w, w, w, w, f, d, _, _, _, _, w, _),
  });
  expect(readDeckPlan(text).size).toEqual({ x: 5, y: 5, z: 1 });
});

it.each([
  ['CRLF', text.replaceAll('\n', '\r\n')],
  ['CR', text.replaceAll('\n', '\r')],
  ['a byte-order mark', `\uFEFF${text}`],
  ['a byte-order mark in bytes', Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['trimmed trailing spaces', text.replace(/ +$/gm, '')],
  ['no final newline', text.slice(0, -1)],
  ['every trailing blank trimmed', text.trimEnd()],
  ['extra blank lines', `${text}\n\n`],
])('reads the same with %s', (_, variant) => {
  expect(readDeckPlan(variant)).toEqual(readDeckPlan(text));
});

it.each([
  ['##\r\n#.x', 'line 2, column 3 has "x"'],
  ['\uFEFF\t#', 'line 1, column 1 has a tab'],
  ['#\n\n#\u00a0#', 'line 3, column 2 has an invisible character (U+00A0)'],
  ['#🚀', 'column 2 has "🚀"'],
  [' \n', 'empty'],
])('refuses %j', (source, message) => {
  expectError(() => readDeckPlan(source), 'invalid-level', message);
});

it('refuses a plan beyond its limits, and what is not a file', () => {
  expectError(() => readDeckPlan('#'.repeat(4097)), 'limit-exceeded', '4096 columns');
  expectError(() => readDeckPlan('#\n'.repeat(4097)), 'limit-exceeded', '4096 rows');
  expectError(() => readDeckPlan(new Uint8Array(2 ** 26 + 1)), 'limit-exceeded', '64 MiB');
  expectError(() => readDeckPlan(undefined), 'invalid-argument');
});

it.for([
  ['saltern', 140, 89, 3584, 1978, 236],
  ['packed', 149, 120, 4566, 2778, 397],
  ['box', 180, 166, 9272, 4769, 550],
  ['emergency-shuttle', 15, 25, 113, 89, 13],
])('reads the real station %s', ([name, ...figures], test) => {
  const original = readFileSync(externalData(test, `stations/${name}.txt`), 'utf8');
  const plan = readDeckPlan(original);
  const count = (tile) => plan.tiles.filter((value) => value === deckTiles[tile]).length;
  expect([plan.size.x, plan.size.y, count('floor'), count('wall'), count('door')]).toEqual(figures);
  expect(readDeckPlan(original.replace(/ +$/gm, '').trimEnd())).toEqual(plan);
});

it('finds rooms, leaks, enclosed void and the walls of the hull', () => {
  const rows = ['########', '#...#.#.', '#...D###', '#####  #', '    ####'];
  expect(describeLevel(readDeckPlan(rows.join('\n')))).toMatchObject({
    sealedRooms: 2,
    tinyRooms: 1,
    leakingFloor: 1,
    largestRoom: 6,
    largestHullRoom: 6,
    enclosedVoid: 2,
    hullWalls: expect.objectContaining({ length: 8, 0: { wall: [1, 0], floor: [1, 1], space: [1, -1] } }),
  });
});

it.for([
  ['saltern', [140, 18, 413, 254, 406], { wall: [94, 59], floor: [94, 58], space: [94, 60] }],
  ['packed', [208, 39, 240, 240, 328], { wall: [93, 77], floor: [93, 76], space: [93, 78] }],
  ['box', [288, 41, 518, 518, 316], { wall: [148, 126], floor: [149, 126], space: [147, 126] }],
  ['emergency-shuttle', [7, 2, 72, 72, 0], { wall: [12, 7], floor: [11, 7], space: [13, 7] }],
])('counts the rooms of %s as an independent parser did', ([name, figures, hullWall], test) => {
  const plan = describeLevel(readDeckPlan(readFileSync(externalData(test, `stations/${name}.txt`))));
  const { sealedRooms, tinyRooms, largestRoom, largestHullRoom, enclosedVoid } = plan;
  expect([sealedRooms, tinyRooms, largestRoom, largestHullRoom, enclosedVoid]).toEqual(figures);
  expect(plan.leakingFloor).toBe(0);
  expect(plan.hullWalls).toContainEqual(hullWall);
});
