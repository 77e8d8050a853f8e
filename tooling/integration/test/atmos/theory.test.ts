import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import {
  at,
  blast,
  burn,
  createRoom,
  fillThrough,
  leak,
  relax,
  run,
  secondsUntil,
  siphon,
  spreadTrace,
  vent,
  ventCorridor,
} from './experiments.js';

const grids = [{}, { tickRate: 5 }, { tickRate: 60 }, { scale: 2 }];

/** A row of the table. Each measured value must lie within the share `tolerance` of its theory. */
function row(name, unit, measured, theory, tolerance) {
  const [values, wanted] = [[measured].flat(), [theory].flat()];
  for (const [index, value] of values.entries())
    expect
      .soft(Math.abs(value / (wanted[index] ?? wanted[0]) - 1), `${name}: ${value}`)
      .toBeLessThan(tolerance);
  const show = (numbers) =>
    `${numbers.map((value) => Number(value.toPrecision(3))).join(', ')} ${unit}`.trim();
  return `| ${name} | ${show(values)} | ${show(wanted)} |`;
}

function measureRelease() {
  const { room, edit } = createRoom([32, 16]);
  edit([0, 0], [16, 16], { air: { pressure: 190_000 } });
  edit([16, 0], [32, 16], { clearGas: true });
  return secondsUntil(room, () => room.awakeChunkCount === 0);
}

it('agrees with theory, as the table in gas-model.md says', () => {
  const emptying = 250 * Math.log(10);
  // Choked flow carries 0.579 of the speed of sound times the density in the room.
  const choked = 0.579 * 343;
  const cooled = 0.1 ** (0.4 / 1.4);
  const adiabatic = vent({ speedOfSound: 343, expansionWork: true });
  const corridors = [50, 100, 200].map(ventCorridor);
  const slowestMode = 10 ** 2 / (Math.PI ** 2 * 1.6);
  const [wind, inflow] = siphon();
  const { roundness, checkerboard } = blast();
  const rows = [
    row(
      '250 m³ vent through 1 m², to a tenth †',
      's',
      grids.map((grid) => vent(grid).seconds),
      emptying / 45,
      0.07,
    ),
    row('The same at 343 m/s', 's', vent({ speedOfSound: 343 }).seconds, emptying / choked, 0.1),
    row('And with expansion work', 's', adiabatic.seconds, (5 * 250 * (cooled ** -0.5 - 1)) / choked, 0.1),
    row('Its temperature then', 'K', adiabatic.kelvins, 293.15 * cooled, 0.02),
    row(
      'Corridors of 50, 100 and 200 m vent, in proportion',
      's',
      corridors,
      [1, 2, 4].map((n) => n * corridors[0]),
      0.2,
    ),
    row(
      'A dock fills a room, beside a door †',
      's',
      grids.map((grid) => fillThrough('dock', grid)),
      fillThrough('door'),
      0.12,
    ),
    row(
      '1 cm² leaks at 1% of difference, at 290 m/s',
      'L/s',
      leak(),
      0.1 * Math.sqrt((2 * 1013) / 1.2),
      0.05,
    ),
    row(
      'A mixture evens out along 10 m, by 63% †',
      's',
      grids.map((grid) => relax('gas', grid)),
      slowestMode,
      0.05,
    ),
    row(
      'Heat does †',
      's',
      grids.map((grid) => relax('heat', grid)),
      slowestMode,
      0.05,
    ),
    row('0.1 mol ends in a 20 m hall, near and far', 'ppm', spreadTrace(), 1e5 / (400 * 41.57), 0.17),
    row('Wind 2 m from a siphon of 100 mol/s', 'm/s', wind, inflow, 0.2),
    row("A blast's peak at 17 m, diagonal over axis", '', roundness, 1, 0.15),
    row('9.5% methane burns in a sealed room', 'K', burn(0.095).kelvins, 2590, 0.02),
  ];
  expect(checkerboard).toBeLessThan(0.01);
  const page = readFileSync(new URL('../../../../docs/atmos/gas-model.md', import.meta.url), 'utf8');
  const table = page
    .split('## Beside theory')[1]
    .match(/^\|.*/gm)
    .slice(2, 2 + rows.length);
  expect(table.map((line) => line.replace(/ +/g, ' '))).toEqual(rows);
});

it('190 kPa released into an equal vacuum sleeps within 30 s', () => {
  expect(measureRelease()).toBeLessThan(30);
});

describe('a spark', () => {
  const heat = (room, middle) => room.getMixture(middle).setTemperature(1500);
  const settings = [
    ...grids,
    { size: [5, 5, 5] },
    { size: [5, 5, 5], light: heat, tickRate: 60 },
    { size: [5, 5, 5], gravity: { z: -9.81 }, expansionWork: true },
    { light: heat, tickRate: 5 },
    { size: [4, 4], scale: 4, light: heat },
    { size: [5, 5], speedOfSound: 343, expansionWork: true },
  ];

  it.each(settings)('lights methane from 5 to 15%, and no other, with %j', (options) => {
    // Expansion cools a flame, which raises the lean limit.
    const burnt = [0.04, options.expansionWork ? 0.07 : 0.055, 0.095, 0.14, 0.16].map(
      (share) => burn(share, options).burnt,
    );
    // At 14%, there is oxygen for 64% of the methane.
    expect(burnt).toEqual([0, 1, 1, 0.64, 0].map((share) => expect.closeTo(share, 0.7)));
  });
});

describe('gravity', () => {
  const gravity = { z: -9.81 };
  const layersOf = (room, read) => Array.from({ length: room.chunkSize.z }, (_, z) => read(at(7, 3, z)));

  it('leaves ordinary air asleep', () => {
    const { room } = createRoom([4, 4, 30], { gravity });
    run(room, 0.1);
    expect(room.awakeChunkCount).toBe(0);
  });

  it.each([
    ['carbon-dioxide', 0, 7],
    ['helium', 7, 0],
  ])('pools %s from the middle of a room, and comes to rest', (gas, pool, clear) => {
    const { room, edit } = createRoom([8, 4, 8], { gravity });
    edit([0, 0, 3], [3, 3, 5], { clearGas: true, gases: { [gas]: 41.57 } });
    expect(secondsUntil(room, () => room.awakeChunkCount === 0)).toBeLessThan(300);
    const moles = layersOf(room, (place) => room.sampleMoles(place, gas));
    expect(moles[pool]).toBeGreaterThan(5 * moles[clear]);
  });

  it("lifts a heater's air and spreads it under the ceiling", () => {
    const { room } = createRoom([8, 4, 8], { gravity });
    run(room, 30, () => room.getMixture(at(1, 1, 0)).addHeat(20_000));
    const rises = layersOf(room, (place) => room.sample(place).temperature - 293.15);
    expect(room.sample(at(1, 1, 3)).wind.z).toBeGreaterThan(1);
    expect(rises[7]).toBeGreaterThan(5 * rises[0]);
  });

  it('acts along y in a flat simulation, which has no z', () => {
    const [side, top, none] = [{ y: -9.81 }, gravity, {}].map((pull) => {
      const { room, edit } = createRoom([8, 8], { gravity: pull });
      edit([0, 3], [3, 5], { clearGas: true, gases: { 'carbon-dioxide': 41.57 } });
      run(room, 30);
      return room;
    });
    expect(side.sampleMoles(at(7, 0), 'carbon-dioxide')).toBeGreaterThan(
      5 * side.sampleMoles(at(7, 7), 'carbon-dioxide'),
    );
    expect(top.computeDigest()).toBe(none.computeDigest());
  });
});
