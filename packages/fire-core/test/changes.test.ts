import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { FireField, FireFixture, PackedCell } from '../src/index.js';

function after(...changes) {
  const field = FireField.create({ x: 1, y: 1, z: 1 });
  FireField.edit(
    field,
    changes.map((change) => ({ cell: 0, ...change })),
  );
  return FireField.getCell(field, 0);
}

it('starts as open air with the greatest heat loss', () => {
  expect(after()).toMatchObject({
    terrain: false,
    fuel: 0,
    water: 0,
    heatLoss: 7,
    materialClass: 'empty',
    targetId: 0,
  });
});

it("applies a change's parts in their documented order", () => {
  expect(after({ addHeat: 2, packedCell: PackedCell.pack({ heat: 5 }) }).heat).toBe(7);
  expect(after({ heat: 3, addHeat: 9 }).heat).toBe(3);
  expect(after({ fuel: 2, material: 'tree' })).toMatchObject({ fuel: 2, flammability: 2, burnCapacity: 12 });
  expect(after({ addAsh: -1, ash: 4, ashContamination: 2 })).toMatchObject({ ash: 3, ashContamination: 2 });
});

it('releases a target id only if it is the named one', () => {
  expect(after({ targetId: 0xfffffffe }, { releaseTargetId: 0xfffffffe }).targetId).toBe(0);
  expect(after({ targetId: 6 }, { releaseTargetId: 5 }).targetId).toBe(6);
});

it('stops additions at the ends of each range, one change at a time', () => {
  expect(after({ addHeat: 1000 }, { addHeat: -3 }).heat).toBe(12);
  expect(after({ addFuel: -2 }, { addFuel: 1 }).fuel).toBe(1);
  expect(after({ addWater: 2 }, { addWater: 2 }).water).toBe(3);
  expect(after({ addAsh: 9 }).ash).toBe(7);
});

it('keeps contamination when the material changes, and drops it only with its carrier', () => {
  expect(after({ soilContamination: 4, heat: 6 }, { material: 'crop' })).toMatchObject({
    soilContamination: 4,
    heat: 6,
  });
  expect(after({ contaminate: 4 }, { contaminate: 2 }).soilContamination).toBe(4);
  expect(after({ ash: 2, ashContamination: 5 }, { addAsh: 1 }).ashContamination).toBe(5);
  expect(after({ ash: 2, ashContamination: 5 }, { addAsh: -2 }, { addAsh: 1 }).ashContamination).toBe(0);
  expect(after({ smokeContamination: 5 }).smokeContamination).toBe(0);
});

it.each([
  [{ cell: 1, heat: 1 }, 'invalid-argument', 'cell must be'],
  [{ cell: 0, heat: 16 }, 'invalid-argument', 'heat must be'],
  [{ cell: 0, addHeat: 0.5 }, 'invalid-argument', 'addHeat'],
  [{ cell: 0, burning: true }, 'invalid-argument', 'no option "burning"'],
  [{ cell: 0, material: 'toString' }, 'unknown-material', '"toString"'],
  [null, 'invalid-argument', 'an object'],
])('refuses %j, and makes none of the batch', (bad, code, message) => {
  const field = FireField.create({ x: 1, y: 1, z: 1 });
  expectError(() => FireField.edit(field, [{ cell: 0, fuel: 3 }, bad]), code, message);
  expect(FireField.getCell(field, 0).fuel).toBe(0);
});

const sample = FireField.create({ x: 3, y: 2, z: 2 });
FireField.edit(sample, [{ cell: 4, material: 'tree', smoke: 2, windY: -3, targetId: 0xffffffff }]);

it('reads a fixture back, also with a byte-order mark and CRLF', () => {
  const text = FireFixture.stringify(sample);
  expect(FireFixture.parse(text)).toEqual(sample);
  expect(FireFixture.parse(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(sample);
  expect(JSON.parse(text).targetIds).toEqual([
    [4, 0],
    [1, 0xffffffff],
    [7, 0],
  ]);
});

it('refuses a damaged fixture, and takes an edited one without its hash', () => {
  const data = JSON.parse(FireFixture.stringify(sample));
  const parse = (changes) => () => FireFixture.parse({ ...data, ...changes });
  expectError(() => FireFixture.parse('{"format":'), 'invalid-argument', 'not JSON');
  expectError(
    parse({ version: 2 }),
    'invalid-argument',
    'fixture.version is invalid: this release reads version 1',
  );
  expectError(parse({ cells: [[1e12, 0]] }), 'invalid-argument', 'but the grid has 12');
  expectError(parse({ cells: [[12, 65_536]] }), 'invalid-argument', 'fixture.cells[0][1]');
  expectError(parse({ size: { x: 2048, y: 2048, z: 2048 } }), 'limit-exceeded');
  expectError(parse({ transport: [[12, 0]] }), 'invalid-argument', 'do not match the hash');
  expect(parse({ transport: [[12, 1]], hash: undefined })().transport[11]).toBe(1);
});
