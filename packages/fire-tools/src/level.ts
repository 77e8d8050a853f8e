import { FireGrid } from '@orrery/fire-core';
import type { FireField } from '@orrery/fire-gpu';
import type { Level } from '@orrery/levels';
import { Int3 } from '@orrery/maths';
import { show } from '@orrery/runtime/engine';
import {
  type LevelSceneOptions,
  type Mapping,
  mapLevel,
  type Piece,
  refuse,
  type Scene,
  type Vocabulary,
} from '@orrery/toolkit';
import { createFire, fireMember } from './scenes/scenes.js';
import { type SceneMaterial, Sketch } from './scenes/sketch.js';

/** Layers of air above the level, for its smoke. */
const HEADROOM = 3;

function guessMaterial({ color }: Piece): SceneMaterial {
  if (!color) return 'grass';
  const [red, green, blue] = color;
  const [least, most] = [Math.min(...color), Math.max(...color)];
  // White is more often paint than stone.
  if (most - least < 24) return most > 215 ? 'building' : 'terrain';
  if (green > red && green > blue) return 'brush';
  return blue === most && 2 * red < blue ? 'water' : 'building';
}

const fireVocabulary: Vocabulary<SceneMaterial> = {
  words: {
    empty: 'empty void space air sky cloud media',
    terrain: 'terrain ground dirt rock stone sand road path concrete metal steel glass',
    water: 'water river lake sea ocean pond',
    grass: 'grass lawn meadow crop field',
    brush: 'brush bush shrub hedge leaf leaves foliage',
    timber: 'timber wood tree forest trunk plank fence floor',
    building: 'building house wall roof door',
    storage: 'storage crate barrel chest',
  },
  overlay: (_, upper) => upper,
  guess: guessMaterial,
};

const materials = /* @__PURE__ */ Object.keys(fireVocabulary.words) as SceneMaterial[];
const materialOf = (value: number): SceneMaterial => materials[value - 1] ?? 'empty';
const burns = (value: number): boolean => value > materials.indexOf('grass');

/** The lowest fuel, since fire climbs, and of that the nearest to the middle. */
function chooseIgnition(cells: Uint8Array, size: Int3): Int3 {
  const lowest = cells.findIndex(burns);
  if (lowest < 0)
    refuse('nothing in the level burns. Map some of it to a fuel, or all of it with { "*": "timber" }');
  const offCentre = ({ x, y }: Int3): number => Math.abs(2 * x + 1 - size.x) + Math.abs(2 * y + 1 - size.y);
  let best = Int3.fromIndex(lowest, size);
  for (let at = lowest; at < (best.z + 1) * size.x * size.y; at++) {
    if (burns(cells[at]!) && offCentre(Int3.fromIndex(at, size)) < offCentre(best))
      best = Int3.fromIndex(at, size);
  }
  return best;
}

function requireFuel(cells: Uint8Array, size: Int3, points: readonly Int3[]): readonly Int3[] {
  if (!Array.isArray(points)) refuse(`ignite must be a list of cells, but is ${show(points)}`);
  const grid = new FireGrid(size);
  return points.map((point) => {
    const cell = { x: point?.x, y: point?.y, z: point?.z ?? 0 };
    const value = grid.contains(cell) ? cells[grid.indexOf(cell)]! : undefined;
    if (value !== undefined && burns(value)) return cell;
    const found = value === undefined ? `outside the ${size.x}x${size.y}x${size.z} level` : materialOf(value);
    return refuse(`cannot ignite ${cell.x},${cell.y},${cell.z}, which is ${found}`);
  });
}

/** Returns what draws the level's starting cells. */
export function prepareFireLevel(
  level: Level,
  mapping: Mapping,
  ignite: readonly Int3[] | undefined,
): () => FireField {
  const { size } = level;
  const grid = new FireGrid({ ...size, z: size.z + HEADROOM });
  const cells = mapLevel(level, mapping, fireVocabulary);
  const flames = ignite === undefined ? [chooseIgnition(cells, size)] : requireFuel(cells, size, ignite);
  return () => {
    const sketch = new Sketch(grid.size, 0);
    cells.forEach((value, at) => {
      if (materialOf(value) === 'empty') return;
      const { x, y, z } = Int3.fromIndex(at, size);
      sketch.put(x, y, z, materialOf(value));
    });
    for (const cell of flames)
      sketch.ignite(cell.x, cell.y, cell.z, materialOf(cells[Int3.toIndex(cell, size)]!));
    return sketch.finish();
  };
}

export function createFireLevel(
  name: string,
  level: Level,
  mapping: Mapping,
  { ignite }: LevelSceneOptions,
): Scene {
  const { size } = level;
  const createFireField = prepareFireLevel(level, mapping, ignite);
  return {
    name,
    description: `A fire in a level of ${size.x} by ${size.y} by ${size.z} cells.`,
    ticks: 200,
    options: ['device', 'sleep'],
    createFireField,
    createMembers: (options) => [fireMember.use(createFire(name, options, { field: createFireField() }))],
  };
}
