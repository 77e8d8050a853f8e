import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defaultMaterials, FireField, firePresets, MaterialSchema } from '../src/index.js';
import { resolveTuning } from '../src/internal.js';

const withProfile = (name, changes) => ({
  version: 1,
  materials: defaultMaterials.materials.map((profile) =>
    profile.name === name ? { ...profile, ...changes } : profile,
  ),
});

it('has the eleven classes, in the order of their ids', () => {
  const rows = defaultMaterials.materials.map((it) => [
    it.materialClass,
    it.fuel,
    it.flammability,
    it.terrain,
    it.water,
    it.targetKind,
  ]);
  expect(rows).toEqual([
    ['empty', 0, 0, false, 0, 'none'],
    ['terrain', 0, 0, true, 0, 'none'],
    ['vegetation', 10, 3, true, 0, 'tree'],
    ['crop', 4, 2, true, 0, 'crop'],
    ['tree', 12, 2, true, 0, 'tree'],
    ['building', 15, 1, true, 0, 'structure'],
    ['storage', 8, 2, true, 0, 'storage'],
    ['infrastructure', 0, 0, true, 0, 'infrastructure'],
    ['water', 0, 0, false, 3, 'water'],
    ['badwater', 0, 0, false, 3, 'water'],
    ['unknown', 0, 0, false, 0, 'none'],
  ]);
  const field = FireField.create({ x: 11, y: 1, z: 1 });
  FireField.edit(
    field,
    rows.map(([material], cell) => ({ cell, material })),
  );
  expect([...field.materials].map((word) => word & 255)).toEqual([...rows.keys()]);
});

it('reads its own JSON, also with a byte-order mark or in UTF-16', () => {
  const text = JSON.stringify(defaultMaterials);
  const wide = Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const bytes of [Buffer.from(text), wide, Buffer.from(wide).swap16()])
    expect(MaterialSchema.parse(bytes)).toEqual(defaultMaterials);
  expectError(() => MaterialSchema.parse(' '.repeat(4 * 2 ** 20 + 1)), 'limit-exceeded');
  expect(MaterialSchema.parse(`\uFEFF${JSON.stringify(defaultMaterials)}`)).toEqual(defaultMaterials);
});

it('fails closed for a name that it lacks', () => {
  expect(MaterialSchema.resolve(defaultMaterials, 'constructor')).toMatchObject({
    materialClass: 'unknown',
    fuel: 0,
    burnCapacity: 0,
    targetKind: 'none',
    ashQuality: 'none',
    contaminationBehavior: 'fail-closed',
  });
});

it.each([
  [{ ...defaultMaterials, version: 2 }, 'schema.version is invalid: this release reads version 1'],
  [withProfile('tree', { fuel: 16 }), /schema.materials\[4\].fuel must be at most 15, but is 16/],
  [withProfile('tree', { colour: 'green' }), 'colour is not a known field'],
  [withProfile('tree', { name: 'oak' }), 'the class "tree" needs a material'],
  [withProfile('tree', { name: 'crop' }), 'two materials are named "crop"'],
  [withProfile('unknown', { fuel: 1 }), 'materials[10].fuel is invalid: unknown materials fail closed'],
  [withProfile('unknown', { ashQuality: 'fertile' }), 'fail closed'],
  ['{ version: 1 }', 'not JSON'],
])('names what is wrong with a schema (%#)', (schema, message) => {
  expectError(() => MaterialSchema.parse(schema), 'invalid-argument', message);
});

it("takes a game's own materials, each based on its class", () => {
  const schema = MaterialSchema.extend(defaultMaterials, {
    thatch: { materialClass: 'building', fuel: 6 },
    tree: { flammability: 0 },
  });
  expect(MaterialSchema.resolve(schema, 'thatch')).toMatchObject({
    fuel: 6,
    burnCapacity: 6,
    targetKind: 'structure',
  });
  expect(MaterialSchema.resolve(schema, 'tree')).toMatchObject({ fuel: 12, flammability: 0 });
  expect(MaterialSchema.resolve(defaultMaterials, 'tree').flammability).toBe(2);
  expectError(
    () => MaterialSchema.extend(schema, { peat: { fuel: 3 } }),
    'invalid-argument',
    'needs a materialClass',
  );
});

it('has distinct presets, all within their limits', () => {
  const resolved = Object.keys(firePresets).map((name) => resolveTuning('test', name, firePresets.default));
  expect(resolved).toEqual(Object.values(firePresets));
  expect(new Set(resolved.map((parameters) => JSON.stringify(parameters))).size).toBe(6);
});

it('fills a tuning from its preset, or else from the present parameters', () => {
  const resolve = (tuning) => resolveTuning('test', tuning, firePresets.harsh);
  expect(resolve({ spread: 1, cooling: undefined })).toEqual({ ...firePresets.harsh, spread: 1 });
  expect(resolve({ preset: 'wildfire', spread: 1 })).toEqual({ ...firePresets.wildfire, spread: 1 });
  expectError(() => resolve('mild'), 'unknown-preset', '"slow-reactable"');
  expectError(() => resolve({ cooling: 0 }), 'invalid-argument', 'parameters.cooling');
  expectError(() => resolve({ spread: 0.5 }), 'invalid-argument', 'parameters.spread');
  expectError(() => resolve({ sprad: 1 }), 'invalid-argument', 'sprad is not a known field');
});
