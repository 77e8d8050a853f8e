import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defineGridTransform } from '../src/index.js';

it('stands a z-up grid in the y-up world by default', () => {
  const transform = defineGridTransform();
  expect(transform.centerOf({ x: 1, y: 2, z: 3 })).toEqual({ x: 1.5, y: 3.5, z: 2.5 });
  expect(transform.centerOf2D({ x: 1, y: 2 })).toEqual({ x: 1.5, y: 2.5 });
  expect(transform.cellAt({ x: -0.1, y: 3, z: 2.9 })).toEqual({ x: -1, y: 2, z: 3 });
  expect(transform.cellAt2D({ x: 1.5, y: 2.5 })).toEqual({ x: 1, y: 2, z: 0 });
});

it('shifts, scales and mirrors', () => {
  const transform = defineGridTransform({
    origin: { x: 10, y: 20, z: 30 },
    cellSize: { x: 0.5, y: 0.25, z: 4 },
    axes: ['-z', '-y', '+x'],
  });
  expect(transform.toWorld({ x: 2, y: 4, z: 1 })).toEqual({ x: 14, y: 19, z: 29 });
  expect(transform.toGrid({ x: 14, y: 19, z: 29 })).toEqual({ x: 2, y: 4, z: 1 });
  expect(transform.turnToWorld({ x: 1, y: 2, z: 3 })).toEqual({ x: 3, y: -2, z: -1 });
  expect(transform.turnToGrid({ x: 3, y: -2, z: -1 })).toEqual({ x: 1, y: 2, z: 3 });
  const cell = { x: -7, y: 3, z: 2 };
  expect(transform.cellAt(transform.centerOf(cell))).toEqual(cell);
});

it('names what is wrong with its options', () => {
  expectError(
    () => defineGridTransform({ axes: ['+x', '-x', '+y'] }),
    'invalid-argument',
    '["+x", "-x", "+y"]',
  );
  expectError(() => defineGridTransform({ axes: 'xyz' }), 'invalid-argument', 'each world axis once');
  expectError(() => defineGridTransform({ cellSize: 0 }), 'invalid-argument', 'cellSize');
  expectError(() => defineGridTransform({ origin: { x: 0, y: 0 } }), 'invalid-argument', 'origin.z');
  expectError(() => defineGridTransform({ size: 1 }), 'invalid-argument', 'no option "size"');
});
