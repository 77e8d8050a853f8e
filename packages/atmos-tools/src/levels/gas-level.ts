import type { AtmosSimulation, AtmosWorld } from '@orrery/api';
import { deckTiles, type Level } from '@orrery/levels';
import type { Int3 } from '@orrery/maths';
import { type Mapping, mapLevel, type Scene, type SceneOptions, type Vocabulary } from '@orrery/toolkit';
import { atmosMember, createDeck, createGasWorld, gasOptions } from '../scenes/gas-scene.js';
import { createDeckPlanScene } from './deck-plan.js';
import { applyVolume, requireFewVoxels } from './gas-volume.js';

const gasVocabulary: Vocabulary<keyof typeof deckTiles> = {
  // In the order of `deckTiles`, which is also their rank where layers overlap.
  words: {
    void: 'void space vacuum',
    floor: 'floor ground background air',
    wall: 'wall solid collision collider collide collidable block blocked obstacle hull window',
    door: 'door airlock hatch gate',
  },
  overlay: (lower, upper) => Math.max(lower, upper),
  guess: ({ isBackdrop }, named) => (isBackdrop || named.has('wall') ? 'floor' : 'wall'),
};

// A voxel named "floor" is a slab to stand on, not the air above one.
const voxelVocabulary: Vocabulary<keyof typeof deckTiles> = {
  ...gasVocabulary,
  words: { ...gasVocabulary.words, void: 'void vacuum', floor: 'air' },
  guess: () => 'wall',
};

const EMPTY = 0;
const [FLOOR, WALL] = [1 + deckTiles.floor, 1 + deckTiles.wall];

/** Makes floor of the empty cells that lie between walls along two axes, as those of a room do, sealed or not. */
function fillRooms(cells: Uint8Array, size: Int3): void {
  const shelter = new Uint8Array(cells.length);
  let stride = 1;
  for (const length of [size.x, size.y, size.z]) {
    for (let line = 0; line < cells.length / length; line++) {
      let first = (line % stride) + Math.floor(line / stride) * stride * length;
      let last = first + (length - 1) * stride;
      while (first < last && cells[first]! < WALL) first += stride;
      while (first < last && cells[last]! < WALL) last -= stride;
      for (let at = first + stride; at < last; at += stride) shelter[at]!++;
    }
    stride *= length;
  }
  for (let at = 0; at < cells.length; at++) if (cells[at] === EMPTY && shelter[at]! >= 2) cells[at] = FLOOR;
}

function mapTiles(level: Level, mapping: Mapping): Uint8Array {
  const { size } = level;
  if (size.z === 1) requireFewVoxels(size.x * size.y);
  const tiles = mapLevel(level, mapping, level.format === 'vox' ? voxelVocabulary : gasVocabulary);
  // A level that marks its floor has said where the air is.
  if (!tiles.includes(FLOOR)) fillRooms(tiles, size);
  for (let at = 0; at < tiles.length; at++) if (tiles[at] !== EMPTY) tiles[at]!--;
  return tiles;
}

/** Returns what builds the level as a new simulation in a world. */
export function prepareGasLevel(
  level: Level,
  mapping: Mapping,
): (world: AtmosWorld, options: SceneOptions) => AtmosSimulation {
  const { size } = level;
  const tiles =
    level.format === 'deck-plan' && Object.keys(mapping).length === 0
      ? level.tiles
      : mapTiles(level, mapping);
  return (world, options) => {
    const simulation =
      size.z === 1 ? createDeck(world, options) : world.createSimulation({ chunkSize: options.chunkSize });
    applyVolume(simulation, { size, tiles }, options);
    return simulation;
  };
}

export function createGasLevel(name: string, level: Level, mapping: Mapping): Scene {
  const { size } = level;
  if (level.format === 'deck-plan' && Object.keys(mapping).length === 0)
    return createDeckPlanScene(name, level);
  const build = prepareGasLevel(level, mapping);
  return {
    name,
    description: `The rooms of a level of ${size.x} by ${size.y} by ${size.z} voxels, full of air.`,
    ticks: size.z === 1 ? 600 : 200,
    options: gasOptions,
    createMembers(options) {
      const world = createGasWorld(options);
      try {
        build(world, options);
      } catch (error) {
        world.dispose();
        throw error;
      }
      return [atmosMember.use(world)];
    },
  };
}
