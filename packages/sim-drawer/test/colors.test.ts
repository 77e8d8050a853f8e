import { AtmosSimulation, airMoles, realGases } from '@orrery/api';
import { FireField } from '@orrery/fire-core';
import { Int3 } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { expect, test } from 'vitest';
import {
  createFirePainter,
  createGasPainter,
  createScalarPainter,
  drawSlice,
  fireColors,
  fireLookAt,
  gasColors,
  listFireParticles,
  measureGas,
  pixelOfVoxel,
  rampColor,
  roundRange,
  voxelOfPixel,
} from '../src/index.js';
import { colorsOf, gasChunk, VOID, WALL } from './chunks.js';

const at = Int3.create;
const row = (...voxels) => gasChunk(at(), at(voxels.length, 1, 1), ({ x }) => voxels[x]);

test.each(['viridis', 'inferno', 'cividis', 'plasma'])('%s reads by lightness alone', (ramp) => {
  const lightness = Array.from({ length: 17 }, (_, step) => {
    const [red, green, blue] = rampColor(step / 16, ramp).map((channel) => (channel / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  });
  expect(lightness).toEqual([...new Set(lightness)].sort((a, b) => a - b));
});

test('each colouring shows its own reading', () => {
  const chunk = row(
    { code: WALL },
    { code: VOID },
    {},
    { code: 2, pressure: 900, temperature: 10, oxygen: 10, wind: [6, 0, -8] },
  );
  const range = { min: 0, max: 10 };
  const colors = (coloring, gas) => colorsOf(createGasPainter({ coloring, gas, range }), chunk);
  expect(colors('pressure')).toEqual([gasColors.wall, gasColors.space, rampColor(0), rampColor(1)]);
  expect(colors('temperature').slice(2)).toEqual([gasColors.vacuum, rampColor(1, 'inferno')]);
  expect(colors('gas', 'oxygen')[3]).toEqual(rampColor(1, 'cividis'));
  expect(colors('gas', 'constructor')[3]).toEqual(rampColor(0, 'cividis'));
  expect(colors('wind')[3]).toEqual(rampColor(1, 'plasma'));
  expect(colors('classification').slice(2)).toEqual([gasColors.open, [86, 180, 233]]);
  expect(colors('sleep')[3]).toEqual(gasColors.awake);
  expect(colorsOf(createGasPainter({ coloring: 'sleep' }), { ...chunk, isAwake: false })[3]).toEqual(
    gasColors.asleep,
  );
  expect(measureGas([chunk], 'wind')).toEqual({ min: 10, max: 10 });
});

test('a legend has round figures in its unit', () => {
  const range = roundRange({ min: 0, max: 101_325 }, 1000);
  const { unit, ticks } = createGasPainter({ range }).legend.scale;
  expect([range, unit]).toEqual([{ min: 0, max: 110_000 }, 'kPa']);
  expect(ticks).toEqual([0, 50, 100].map((value) => ({ label: String(value), fraction: value / 110 })));
  expectError(() => createGasPainter({ range: { min: 1, max: 1 } }), 'invalid-argument', '1 to 1');
  expectError(() => createGasPainter({ coloring: 'smell' }), 'invalid-argument', 'smell');
});

test.each([
  ['z', [8, 4]],
  ['y', [8, 2]],
  ['x', [4, 2]],
])('a slice along %s puts a voxel of a real snapshot at its pixel', (axis, size) => {
  const simulation = new AtmosSimulation({ chunkSize: at(4, 2, 2), config: { gases: realGases } });
  for (const position of [at(-1, 0), at(0, 1)]) simulation.createChunk(position);
  const voxel = at(-3, 1, 1);
  simulation.editBox({ min: voxel, gases: airMoles() });
  const chunks = simulation.chunks.map((chunk) => simulation.getChunkSnapshot(chunk));
  const slice = drawSlice(chunks, createGasPainter({ range: { min: 0, max: 1000 } }), {
    axis,
    position: voxel[axis],
  });
  const pixels = Array.from({ length: slice.width * slice.height }, (_, index) =>
    String(slice.pixels.subarray(4 * index, 4 * index + 4)),
  );
  const [column, line] = pixelOfVoxel(slice, voxel);
  expect([slice.width, slice.height]).toEqual(size);
  expect(line).toBe(axis === 'z' ? 1 : 0);
  expect(voxelOfPixel(slice, column, line)).toEqual(voxel);
  expect(pixels.flatMap((pixel, index) => (pixel === `${rampColor(1)},255` ? index : []))).toEqual([
    column + line * slice.width,
  ]);
  expect(pixels.filter((pixel) => pixel === '0,0,0,0')).toHaveLength(pixels.length / 2);
});

test('a plane is at most 16,384 cells a side', () => {
  const spanning = (x) =>
    drawSlice([gasChunk(at(), at(1, 1, 1)), gasChunk(at(x), at(1, 1, 1))], createGasPainter(), {
      axis: 'z',
      position: 0,
    });
  expect(spanning(16_383).width).toBe(16_384);
  expectError(() => spanning(16_384), 'limit-exceeded', '16385 by 1');
});

test('fire is solids for the mesh, and flames and smoke as particles', () => {
  const field = FireField.create(at(5, 1, 1));
  FireField.edit(field, [
    { cell: 0, material: 'tree' },
    { cell: 1, material: 'tree', heat: 15 },
    { cell: 2, material: 'water' },
    { cell: 3, smoke: 7 },
  ]);
  const chunk = { ...field, position: at(1), origin: at(5) };
  const painter = createFirePainter();
  const looks = ['tree', 'fire', 'water', 'smoke', 'air'];
  const kinds = new Uint8Array(5);
  painter.classify(chunk, kinds);
  expect(looks.map((_, index) => fireLookAt(field, index))).toEqual(looks);
  expect(colorsOf(painter, chunk)).toEqual(looks.map((look) => fireColors[look]));
  expect(colorsOf(createFirePainter({ coloring: 'heat' }), chunk)[1]).toEqual(rampColor(1, 'inferno'));
  expect([...kinds]).toEqual([2, 2, 2, 0, 0]);
  expect(listFireParticles(chunk)).toEqual({
    flames: Float32Array.of(6.5, 0.5, 0.5, 1),
    smoke: Float32Array.of(8.5, 0.5, 0.5, 1),
    steam: Float32Array.of(),
  });
});

test('a scalar painter spreads its range over the ramp, and clamps what lies beyond it', () => {
  const options = {
    title: 'Depth',
    unit: 'mm',
    range: { min: 10, max: 265 },
    valuesOf: ({ depths }) => depths,
  };
  const chunk = { position: at(), origin: at(), size: at(4, 1, 1), depths: [-5, 61, 265, 1e9] };
  const { pixels } = drawSlice([chunk], createScalarPainter(options), { axis: 'z', position: 0 });
  expect([...pixels]).toEqual([0, 0.2, 1, 1].flatMap((fraction) => [...rampColor(fraction), 255]));
  expectError(
    () => createScalarPainter({ ...options, range: { min: 1, max: 1 } }),
    'invalid-argument',
    'range',
  );
});
