import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  EnvironmentWord,
  FireField,
  FireGrid,
  hashCell,
  MaterialWord,
  PackedCell,
  TransportWord,
} from '../src/index.js';

it.each([
  [PackedCell, { fuel: 15 }, 0x000f],
  [PackedCell, { heat: 15 }, 0x00f0],
  [PackedCell, { flammability: 3 }, 0x0300],
  [PackedCell, { water: 3 }, 0x0c00],
  [PackedCell, { terrain: true }, 0x1000],
  [PackedCell, { heatLoss: 7 }, 0xe000],
  [
    TransportWord,
    { steam: 1, smoke: 2, smokeContamination: 3, ash: 4, ashContamination: 5, burning: true },
    0o154321,
  ],
  [MaterialWord, { materialClass: 'unknown', burnCapacity: 1, burnHistory: 2, ashStrength: 3 }, 0x3210a],
  [
    MaterialWord,
    { ashQuality: 'tainted', contaminationBehavior: 'fail-closed', soilContamination: 7 },
    0xf300000,
  ],
  [EnvironmentWord, { windX: -1, windY: 15, spreadResistance: 9 }, 0b1001_01111_11111],
])('puts each field at its documented bits (%#)', (codec, fields, word) => {
  expect(codec.pack(fields)).toBe(word);
  expect(codec.unpack(word)).toMatchObject(fields);
});

it('round-trips every packed cell and transport word', () => {
  for (const codec of [PackedCell, TransportWord]) {
    const words = Array.from({ length: 65_536 }, (_, word) => word);
    expect(words.filter((word) => codec.pack(codec.unpack(word)) !== word)).toEqual([]);
  }
});

it('reads a cell as its four words do', () => {
  const word = (bits) => fc.integer({ min: 0, max: 2 ** bits - 1 });
  fc.assert(
    fc.property(
      word(16),
      word(16),
      word(32),
      word(16),
      word(32),
      (cell, transport, material, environment, targetId) => {
        const field = FireField.create({ x: 1, y: 1, z: 1 });
        [field.cells[0], field.transport[0], field.materials[0]] = [cell, transport, material];
        [field.environment[0], field.targetIds[0]] = [environment, targetId];
        expect(FireField.getCell(field, 0)).toEqual({
          ...PackedCell.unpack(cell),
          ...TransportWord.unpack(transport),
          ...MaterialWord.unpack(material),
          ...EnvironmentWord.unpack(environment),
          targetId,
        });
      },
    ),
    { seed: 1 },
  );
});

it('refuses what does not fit, and reads an unlisted class as unknown', () => {
  expectError(
    () => PackedCell.pack({ fuel: 16 }),
    'invalid-argument',
    'fuel must be a whole number from 0 to 15',
  );
  expectError(() => PackedCell.pack({ terrain: 1 }), 'invalid-argument', 'true or false');
  expectError(() => PackedCell.pack({ fule: 1 }), 'invalid-argument', '"fule"');
  expectError(() => EnvironmentWord.pack({ windX: -16 }), 'invalid-argument', 'from -15 to 15');
  expectError(() => MaterialWord.pack({ materialClass: 'lava' }), 'invalid-argument', '"badwater"');
  expect(MaterialWord.unpack(200).materialClass).toBe('unknown');
});

it('indexes x first and z last', () => {
  const grid = new FireGrid({ x: 4, y: 3, z: 2 });
  expect(grid.cellCount).toBe(24);
  expect(grid.indexOf({ x: 1, y: 2, z: 1 })).toBe(21);
  expect(grid.positionOf(21)).toEqual({ x: 1, y: 2, z: 1 });
  expect(grid.neighborsOf(21)).toEqual([9, 17, 20, 22]);
  expect(grid.neighborsOf(3)).toEqual([2, 7, 15]);
  expect(grid.cellsIn({ origin: { x: 3, y: -5, z: 0 }, size: { x: 9, y: 7, z: 2 } })).toEqual([3, 7, 15, 19]);
  expect(grid.cellsIn({ origin: { x: 4, y: 0, z: 0 } })).toEqual([]);
  expectError(() => grid.indexOf({ x: 4, y: 0, z: 0 }), 'invalid-argument', 'cell.x');
  expectError(() => grid.indexOf(24), 'invalid-argument', 'from 0 to 23');
});

it('refuses a grid that is empty or too large before it allocates', () => {
  expectError(() => FireField.create({ x: 0, y: 1, z: 1 }), 'invalid-argument', 'size.x');
  expectError(() => FireField.create({ x: 2048, y: 2048, z: 2048 }), 'limit-exceeded', '8388608');
});

it('rolls evenly, and differently for each cell, tick, seed and stream', () => {
  const rolls = [
    (i) => hashCell(i, 1, 2),
    (i) => hashCell(5, i, 2),
    (i) => hashCell(5, 1, i),
    (i) => hashCell(5, 1, i * 2 ** 32),
    (i) => hashCell(5, 1, 2, i),
  ];
  for (const roll of rolls) {
    const words = Array.from({ length: 4096 }, (_, i) => roll(i));
    expect(new Set(words).size).toBe(4096);
    for (let bit = 0; bit < 32; bit++) {
      expect(Math.abs(words.filter((word) => (word >>> bit) & 1).length - 2048)).toBeLessThan(130);
    }
  }
});
