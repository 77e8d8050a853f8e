import type { Level, TiledMap } from '@orrery/levels';
import { Int3 } from '@orrery/maths';
import type { ColliderId, PhysicsContext } from '@orrery/physics';
import { restating, showChoices } from '@orrery/runtime/engine';
import { type Mapping, mapLevel, mapOutlines, refuse, type Scene } from '@orrery/toolkit';
import { bodyScene } from '../scenes/body-scene.js';
import { buildFigures, cellOf, checkFigure, type Figure, figureOf, type LevelObject } from './outlines.js';
import { ROLES, type Role, vocabularies } from './vocabularies.js';

export interface BuiltLevel {
  /** The collider of its solid cells. */
  readonly grid: ColliderId;
  /** Of a Tiled map: its points, triggers and other objects. A collider has its object's name as its key, if that is free. */
  readonly objects: readonly LevelObject[];
}

const MAX_CRATES = 20_000;
const MAX_FIGURES = 100_000;
/** Of a cell's side, so that crates in a row start apart. */
const CRATE_SIDE = 0.95;

const byteOf = (role: Role): number => 1 + ROLES.indexOf(role);

/** Its roles by cell, and the shapes that are more than a cell. */
function mapTiled(map: TiledMap, mapping: Mapping): { roles: Uint8Array; figures: Figure[] } {
  const figures: Figure[] = [];
  const filled = new Uint8Array(map.size.x * map.size.y);
  const { overlay } = vocabularies.tiled;
  const roles = mapOutlines(map, mapping, vocabularies.tiled, (outline, role) => {
    const figure = figureOf(map, outline, role as Role);
    const { x = -1, y = -1 } = cellOf(figure) ?? {};
    const at = x + (map.size.y - 1 - y) * map.size.x;
    if (x >= 0 && x < map.size.x && at in filled) filled[at] = overlay(filled[at]!, byteOf(figure.role));
    else if ((figure.shape || outline.object) && figures.push(figure) > MAX_FIGURES)
      refuse(`the level has more than ${MAX_FIGURES} shapes, which is the limit`, 'limit-exceeded');
  });
  return { roles: roles.map((role, at) => overlay(role, filled[at]!)), figures: figures.map(checkFigure) };
}

function refuseEmpty(level: Level): never {
  const reasons = ['Map a part of it to "solid"'];
  if (level.format === 'tiled') {
    const { layers, objectLayers, missingTilesets, missingFiles } = level;
    const namesOf = (isVisible: boolean): string[] =>
      [
        ...layers.filter(({ tiles }) => tiles.some(Boolean)),
        ...objectLayers.filter(({ objects }) => objects.length > 0),
      ]
        .filter((layer) => layer.isVisible === isVisible)
        .map(({ name }) => name)
        .slice(0, 10);
    const causes = [
      ['Only points and what counts as "empty" are on', namesOf(true)],
      ['Hidden layers are left out:', namesOf(false)],
      ['Files could not be read:', [...missingTilesets, ...missingFiles].slice(0, 10)],
    ] as const;
    const found = causes.flatMap(([cause, names]) =>
      names.length > 0 ? `${cause} ${showChoices(names)}` : [],
    );
    reasons.splice(
      0,
      found.length > 0 ? 0 : 1,
      ...(found.length > 0 ? found : ['Its layers have no tiles or objects']),
    );
  }
  refuse(`the level has nothing to collide with. ${reasons.join('. ')}`);
}

/** One box for each run of cells whose columns of fluid start and end at the same heights. */
function addFluids(physics: PhysicsContext, isFluid: (x: number, y: number) => boolean, size: Int3): void {
  const topOf = (x: number, bottom: number): number => {
    let top = bottom;
    while (!isFluid(x, bottom - 1) && isFluid(x, top)) top++;
    return top;
  };
  for (let y = 0; y < size.y; y++) {
    for (let x = 0, end = 1; x < size.x; x = end++) {
      const top = topOf(x, y);
      if (top === y) continue;
      while (end < size.x && topOf(end, y) === top) end++;
      const position = { x: (x + end) / 2, y: (y + top) / 2 };
      physics.createFluid2D({ shape: { type: 'box', size: { x: end - x, y: top - y } }, position });
    }
  }
}

/** Checks a level, and returns what builds it in a context. A cell is a metre wide. */
export function preparePhysicsLevel(level: Level, mapping: Mapping): (physics: PhysicsContext) => BuiltLevel {
  const { roles, figures } =
    level.format === 'tiled'
      ? mapTiled(level, mapping)
      : { roles: mapLevel(level, mapping, vocabularies[level.format]), figures: [] };
  const isPlanar = level.format !== 'vox';
  const { x: width, y: length, z: height } = level.size;
  // Physics has y up. Rows of a flat level run down, and voxels have z up.
  const size = isPlanar ? level.size : { x: width, y: height, z: length };
  const turn = ({ x, y, z }: Int3): Int3 =>
    isPlanar ? { x, y: length - 1 - y, z } : { x, y: z, z: length - 1 - y };
  const turned = new Uint8Array(roles.length);
  const crates: Int3[] = [];
  const used = new Set<Role>();
  roles.forEach((byte, at) => {
    if (byte <= byteOf('empty')) return;
    const cell = turn(Int3.fromIndex(at, level.size));
    turned[Int3.toIndex(cell, size)] = byte;
    used.add(ROLES[byte - 1]!);
    if (byte === byteOf('crate') && crates.push(cell) > MAX_CRATES) {
      const problem = `the level has more than ${MAX_CRATES} crates, which is the limit. Map some to "solid"`;
      refuse(problem, 'limit-exceeded');
    }
  });
  if (used.size === 0 && !figures.some(({ shape }) => shape)) refuseEmpty(level);
  const cellsOf = (role: Role): Uint8Array => turned.map((byte) => Number(byte === byteOf(role)));

  function buildPlanar(physics: PhysicsContext): BuiltLevel {
    // A deck plan is seen from above.
    if (level.format === 'deck-plan') physics.applyEnvironment({ gravity2D: { x: 0, y: 0 } });
    const addGrid = (role: Role): ColliderId => {
      const { shape } = physics.gridWorld.createTileGrid({
        size: { x: size.x, y: size.y },
        cells: cellsOf(role),
      });
      return physics.createCollider2D({ shape, isOneWay: role === 'one-way', isTrigger: role === 'trigger' })
        .id;
    };
    const grid = addGrid('solid');
    const crate = { type: 'box', size: { x: CRATE_SIDE, y: CRATE_SIDE } } as const;
    for (const { x, y } of crates)
      physics.createBody2D({ shape: crate, position: { x: x + 0.5, y: y + 0.5 } });
    for (const role of ['one-way', 'trigger'] as const) if (used.has(role)) addGrid(role);
    if (used.has('fluid')) addFluids(physics, (x, y) => turned[x + y * size.x] === byteOf('fluid'), size);
    return { grid, objects: buildFigures(physics, figures) };
  }

  function buildVolume(physics: PhysicsContext): BuiltLevel {
    const { shape } = physics.gridWorld.createVoxelGrid({ size, cells: cellsOf('solid') });
    const { id } = physics.createCollider({ shape });
    const crate = { type: 'cuboid', size: { x: CRATE_SIDE, y: CRATE_SIDE, z: CRATE_SIDE } } as const;
    for (const { x, y, z } of crates)
      physics.createBody({ shape: crate, position: { x: x + 0.5, y: y + 0.5, z: z + 0.5 } });
    return { grid: id, objects: [] };
  }

  return isPlanar ? buildPlanar : buildVolume;
}

/** Builds what `readLevel` returns in a context of your own, as `createLevelScene` does in a new one. */
export function buildLevel(physics: PhysicsContext, level: Level, mapping: Mapping = {}): BuiltLevel {
  return restating({ operation: 'buildLevel' }, () => preparePhysicsLevel(level, mapping))(physics);
}

export function createPhysicsLevel(name: string, level: Level, mapping: Mapping): Scene {
  const { x, y, z } = level.size;
  return bodyScene(
    name,
    `A level of ${x} by ${y} by ${z} cells, as a physics grid.`,
    preparePhysicsLevel(level, mapping),
  );
}
