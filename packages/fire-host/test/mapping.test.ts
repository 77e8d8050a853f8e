import { defaultMaterials, FireField, MaterialSchema, PackedCell } from '@orrery/fire-core';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { defineCellMapper, mapCells, ResourceCatalog } from '../src/index.js';
import { at, box, catalog, createWorld } from './support.js';

const size = at(4, 3, 3);
const here = box(at(1, 1, 1));
const cellFrom = (...sources) =>
  FireField.getCell(
    mapCells({ size, catalog, sources: sources.map((it) => ({ footprint: here, ...it })) }).field,
    here.origin,
  );

describe('the catalogue', () => {
  it('appraises a mixture, and counts nothing for unknown resources', () => {
    // 3 × 10 + 10 × 2 over 15 known units; flammability (30 × 1 + 20 × 3) / 50.
    expect(
      catalog.appraise({ log: 1, straw: 10, mithril: 99 }, { stone: 2, log: 2, constructor: 1 }),
    ).toEqual({
      capacity: 50,
      fuelValue: 4,
      flammability: 2,
      accounted: ['log', 'stone', 'straw'],
      unknown: ['constructor', 'mithril'],
    });
    expect(catalog.appraise({ mithril: 5 })).toMatchObject({ capacity: 0, fuelValue: 0, flammability: 0 });
  });

  it('names a bad entry', () => {
    expectError(
      () => new ResourceCatalog({ log: { fuelValue: 40, flammability: 1 } }),
      'invalid-argument',
      'resources.log.fuelValue',
    );
    expectError(() => catalog.appraise({ log: -1 }), 'invalid-argument', 'log');
  });
});

describe('mapCells', () => {
  it.each([
    ['nothing', [], { terrain: false, fuel: 0, water: 0, heatLoss: 7 }],
    ['terrain', [{ kind: 'terrain' }], { terrain: true, fuel: 0, flammability: 0, heatLoss: 6 }],
    [
      'vegetation over terrain',
      [{ kind: 'resource', targetId: 2 }, { kind: 'terrain' }],
      { fuel: 10, flammability: 3, targetId: 2 },
    ],
    [
      'a stockpile by its goods',
      [{ kind: 'resource', material: 'storage', resources: { straw: 9 } }],
      { fuel: 2, flammability: 3, burnCapacity: 2 },
    ],
    [
      'a pile of stone, which is no plant',
      [{ kind: 'resource', resources: { stone: 9 } }],
      { materialClass: 'storage', fuel: 0 },
    ],
    [
      'a fixed material, whatever its goods',
      [{ kind: 'resource', material: 'vegetation', resources: { stone: 9 } }],
      { fuel: 10 },
    ],
    [
      'bad water on a material',
      [{ kind: 'resource' }, { kind: 'water', material: 'badwater' }],
      { materialClass: 'vegetation', water: 3, soilContamination: 7 },
    ],
    [
      'a building over a resource',
      [
        { kind: 'building', fuel: 2, targetId: 7 },
        { kind: 'resource', targetId: 2 },
      ],
      { materialClass: 'building', fuel: 2, targetId: 7 },
    ],
    [
      'a building that cannot burn',
      [{ kind: 'building', burnable: false }, { kind: 'resource' }],
      { terrain: true, fuel: 0, flammability: 0 },
    ],
    [
      'water on a material',
      [{ kind: 'resource' }, { kind: 'water', water: 2, targetId: 5 }],
      { materialClass: 'vegetation', fuel: 10, water: 2, targetId: 0 },
    ],
    [
      'wet, spoilt ground under a plant',
      [{ kind: 'terrain', water: 1, contamination: 3 }, { kind: 'resource' }],
      { fuel: 10, water: 1, soilContamination: 3 },
    ],
    [
      'bad water by itself',
      [{ kind: 'water', material: 'badwater' }],
      { materialClass: 'badwater', terrain: false, water: 3 },
    ],
    [
      'levels beyond their fields',
      [{ kind: 'building', fuel: 99, flammability: -1, water: 7.5 }],
      { fuel: 15, flammability: 0, water: 3 },
    ],
    [
      'an unknown material',
      [{ kind: 'building', material: 'adobe', fuel: 9, targetId: 3 }],
      { materialClass: 'unknown', fuel: 0, burnCapacity: 0, targetId: 0 },
    ],
    [
      'unknown resources',
      [{ kind: 'building', resources: { mithril: 4 } }],
      { materialClass: 'building', fuel: 0, burnCapacity: 0 },
    ],
  ])('maps %s', (_, sources, expected) => {
    expect(cellFrom(...sources)).toMatchObject(expected);
  });

  it('expands footprints to sorted changes with packed cells, and counts its gaps', () => {
    const { changes, counters } = mapCells({
      size,
      catalog,
      sources: [
        {
          kind: 'building',
          footprint: box(at(3, 1, 1), at(5, 1, 2)),
          resources: { log: 1, mithril: 1 },
          targetId: 8,
        },
        { kind: 'resource', footprint: box(at(0), at(2, 1, 1)), material: 'fern', water: 9 },
      ],
    });
    expect(changes.map(({ cell, targetId }) => [cell, targetId])).toEqual([
      [0, 0],
      [1, 0],
      [19, 8],
      [31, 8],
    ]);
    expect(changes[2].packedCell).toBe(
      PackedCell.pack({ fuel: 10, flammability: 1, terrain: true, heatLoss: 1 }),
    );
    expect(counters).toEqual({
      sources: 2,
      cells: 4,
      clippedSources: 1,
      clampedValues: 1,
      unknownMaterials: { fern: 1 },
      unknownResources: { mithril: 1 },
    });
  });

  it("uses a game's own materials", () => {
    const materials = MaterialSchema.extend(defaultMaterials, {
      fern: { materialClass: 'vegetation', fuel: 3 },
    });
    const { field } = mapCells({
      size,
      materials,
      sources: [{ kind: 'resource', material: 'fern', footprint: here }],
    });
    expect(FireField.getCell(field, here.origin).fuel).toBe(3);
  });

  const small = fc.integer({ min: 0, max: 2 });
  const sources = fc.array(
    fc.record({
      kind: fc.constantFrom('terrain', 'resource', 'building', 'water'),
      footprint: fc.tuple(small, small, small).map(([x, y, z]) => box(at(x, y), at(2, 2, z + 1))),
      fuel: small,
      water: small,
      targetId: small,
    }),
    { maxLength: 8 },
  );

  it('does not depend on the order of the sources', () => {
    const orderless = (list) =>
      expect(mapCells({ size, sources: list.toReversed() })).toEqual(mapCells({ size, sources: list }));
    fc.assert(
      fc.property(sources, (list) => void orderless(list)),
      { seed: 3, numRuns: 60 },
    );
  });

  it('gives the field that its changes make', () => {
    for (const list of fc.sample(sources, { seed: 5, numRuns: 40 })) {
      const varied = list.map((source, i) => ({ ...source, contamination: i % 3, flammability: i % 2 }));
      const { field, changes, counters } = mapCells({ size, sources: varied });
      const edited = FireField.create(size);
      FireField.edit(edited, changes);
      expect([field, counters.cells]).toEqual([edited, changes.length]);
    }
  });

  it('agrees with the service that has placed and removed the same sources', async () => {
    for (const list of fc.sample(sources, { seed: 4, numRuns: 12 })) {
      const keyed = list.map((source, i) => ({ ...source, key: `s${i}` }));
      const mapper = defineCellMapper({ size, sources: keyed.slice(0, 3) });
      const { fire, stack, run } = createWorld([mapper], { field: mapper.createField() });
      mapper.place(stack, keyed.slice(3));
      mapper.remove(
        stack,
        keyed.filter((_, i) => i % 2 === 1).map(({ key }) => key),
      );
      await run();
      expect(fire.captureField()).toEqual(
        mapCells({ size, sources: keyed.filter((_, i) => i % 2 === 0) }).field,
      );
    }
  });
});

describe('the mapper service', () => {
  const tree = { key: 'oak', kind: 'resource', material: 'tree', footprint: here, targetId: 1 };

  it('floods a half-burnt tree without refuelling it, and uncovers the scenery when it goes', async () => {
    const mapper = defineCellMapper({ size, sources: [{ kind: 'terrain', footprint: here }, tree] });
    const { fire, stack, run, countersOf } = createWorld([mapper], {
      field: mapper.createField(),
      changes: [{ cell: here.origin, heat: 15 }],
    });
    await run(3);
    mapper.place(stack, [{ key: 'flood', kind: 'water', footprint: here }]);
    expect(fire.getCell(here.origin).water).toBe(0);
    await run(2);
    expect(fire.getCell(here.origin)).toMatchObject({ fuel: 8, burning: false, targetId: 1 });
    mapper.remove(stack, ['oak', 'flood']);
    await run();
    expect(fire.getCell(here.origin)).toMatchObject({
      materialClass: 'terrain',
      fuel: 0,
      water: 0,
      targetId: 0,
    });
    expect([stack.stateOf(mapper).sources, countersOf(mapper).sources, countersOf(mapper).cells]).toEqual([
      {},
      3,
      3,
    ]);
  });

  it('keeps a source outside the grid, and refuses a fire of another size', () => {
    const mapper = defineCellMapper({ size, sources: [] });
    const { stack, countersOf } = createWorld([mapper], { size });
    mapper.place(stack, [{ ...tree, footprint: box(at(-5)) }]);
    expect([[...stack.stateOf(mapper).sources.keys()], countersOf(mapper).cells]).toEqual([['oak'], 0]);
    expectError(() => mapper.place(createWorld([mapper]).stack, [tree]), 'invalid-argument', '4×3×3');
  });

  it('refuses a missing, repeated or absent key', () => {
    const mapper = defineCellMapper({ size, sources: [] });
    const { stack } = createWorld([mapper], { size });
    expectError(() => mapper.remove(stack, ['toString']), 'unknown-source', '"toString"');
    expectError(() => mapper.place(stack, [tree, tree]), 'duplicate', '"oak"');
    expectError(() => mapper.place(stack, [{ ...tree, key: undefined }]), 'invalid-argument', 'needs a key');
    expectError(() => mapper.place([tree]), 'invalid-argument', 'must be the stack');
    expectError(() => defineCellMapper({ sources: [] }), 'invalid-argument', 'options.size is missing');
  });
});
