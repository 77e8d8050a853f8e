import { defineGridTransform } from '@orrery/couplings';
import { definePixelBodies } from '@orrery/couplings/physics-sand';
import { sin } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { defineBiome, type SandBlueprint, SandWorld } from '@orrery/sand';
import type { Scene } from '@orrery/toolkit';

/** Metres. */
const CELL = 0.05;
const BOUNDS = { x: 0, y: 0, width: 448, height: 256 };
/** The rows of the lake's bed, the bridge's deck and the river's surface. */
const [BED, DECK, RIVER] = [140, 96, 214];

const evening = defineBiome({
  name: 'evening',
  sky: '#3d4a7c',
  ambient: '#8586a3',
  light: { color: '#ffdcb0', direction: { x: 0.5, y: 1 } },
});

/** A lake's shelf on the left, a gorge, and a plateau on the right. */
function groundAt(x: number): number {
  const rough = 1.5 * sin(x / 7) + sin(x / 3.1);
  if (x < 132) return Math.min(BED, 78 + 2.2 * x + rough);
  if (x < 300)
    return Math.min(246 + rough, BED + 9 * (x - 131) + 3 * rough, DECK + 4 + 11 * (300 - x) + 3 * rough);
  return DECK + 4;
}

function buildLand(sand: SandWorld): void {
  for (let x = 0; x < BOUNDS.width; x++) {
    const y = Math.round(groundAt(x));
    sand.fillRect({ x, y, width: 1, height: BOUNDS.height - y, material: 'stone' });
    const ridge = Math.round(150 + 9 * sin(x / 17) + 4 * sin(x / 6));
    sand.fillRect({
      x,
      y: Math.min(y, ridge),
      width: 1,
      height: BOUNDS.height,
      material: 'stone',
      layer: 'background',
    });
  }
  sand.fillRect({ x: 132, y: 240, width: 168, height: 8, material: 'sand', replace: 'empty' });
  sand.fillRect({ x: 132, y: RIVER, width: 168, height: 30, material: 'water', replace: 'empty' });
}

/** A dam, whose sluice opens after a second. */
function buildLake(sand: SandWorld): void {
  sand.fillRect({ x: 118, y: DECK + 4, width: 14, height: BED - DECK - 4, material: 'brick' });
  sand.fillRect({ x: 116, y: DECK + 4, width: 18, height: 3, material: 'stone' });
  sand.fillRect({
    x: 0,
    y: DECK + 12,
    width: 118,
    height: BED - DECK - 12,
    material: 'water',
    replace: 'empty',
  });
  const sluice = { x: 118, y: BED - 4, width: 14, height: 4 };
  sand.fillRect({ ...sluice, material: 'wood' });
  sand.schedule({ tick: 60, key: 'fillRect', args: { ...sluice, material: 'empty' } });
}

/** A timber truss, set alight in the middle and then at each end. */
function buildBridge(sand: SandWorld): void {
  const [left, bay, top] = [128, 30, DECK - 20];
  sand.fillRect({ x: left - 4, y: DECK, width: 6 * bay + 8, height: 4, material: 'wood' });
  sand.fillRect({ x: left + bay / 2, y: top - 1, width: 5 * bay, height: 3, material: 'wood' });
  for (let x = left; x < left + 6 * bay; x += bay) {
    for (const foot of [x, x + bay])
      sand.drawLine({
        from: { x: foot, y: DECK },
        to: { x: x + bay / 2, y: top },
        radius: 1,
        material: 'wood',
      });
  }
  for (const [tick, x] of [
    [0, 218],
    [90, 158],
    [180, 278],
  ] as const) {
    for (const y of [top, DECK + 1])
      sand.schedule({
        tick,
        key: 'fillCircle',
        args: { x, y, radius: 2, material: 'ember', replace: 'wood' },
      });
  }
}

/** A cave in which icicles hang over lava, and do not touch it. */
function buildCave(sand: SandWorld): void {
  for (const [x, y, radius] of [
    [346, 190, 26],
    [378, 184, 32],
    [410, 192, 24],
  ] as const)
    sand.fillCircle({ x, y, radius, material: 'empty' });
  sand.fillRect({ x: 318, y: 204, width: 120, height: 16, material: 'lava', replace: 'empty' });
  for (const [x, tip] of [
    [338, 198],
    [356, 196],
    [374, 200],
    [392, 198],
    [412, 199],
  ] as const) {
    for (let y = 150; y < tip; y++) {
      const half = 4 + Math.floor((tip - y) / 14);
      sand.fillRect({ x: x - half, y, width: 2 * half, height: 1, material: 'ice', replace: 'empty' });
    }
  }
}

/** A chimney that a charge fells. */
function buildChimney(sand: SandWorld): void {
  sand.fillRect({ x: 352, y: 24, width: 12, height: DECK + 4 - 24, material: 'brick' });
  sand.fillRect({ x: 350, y: 20, width: 16, height: 4, material: 'brick' });
  sand.schedule({ tick: 420, key: 'explode', args: { x: 364, y: DECK - 4, radius: 9, fill: 'fire' } });
  sand.schedule({ tick: 426, key: 'explode', args: { x: 351, y: DECK - 8, radius: 4, speed: 60 } });
}

function drawBoat(): SandBlueprint {
  const yard = new SandWorld();
  const outline = [
    [0, 16],
    [7, 28],
    [39, 28],
    [46, 16],
  ].map(([x, y]) => ({ x: x! + 1, y: y! }));
  for (const [index, to] of outline.slice(1).entries())
    yard.drawLine({ from: outline[index]!, to, radius: 1, material: 'wood' });
  yard.fillRect({ x: 23, y: 6, width: 2, height: 22, material: 'wood' });
  const blueprint = yard.copy({ x: 0, y: 0, width: 49, height: 30 });
  yard.dispose();
  return blueprint;
}

export const demolition: Scene = {
  name: 'demolition',
  description:
    'Bodies made of pixels: a bridge burns and falls, a sluice drains a lake, a boat floats, and ice melts over lava.',
  ticks: 720,
  options: ['workers'],
  createMembers({ seed, workers }) {
    const sand = new SandWorld({
      seed,
      workers,
      bounds: BOUNDS,
      gravity: 9.81 / CELL,
      wind: 0.1,
      biomeAt: () => evening,
    });
    for (const build of [buildLand, buildLake, buildBridge, buildCave, buildChimney]) build(sand);
    sand.pieces.create({ x: 74, y: DECK - 3, blueprint: drawBoat() });
    const transform = defineGridTransform({
      origin: { x: -11.2, y: 0, z: 12.8 },
      cellSize: CELL,
      axes: ['+x', '-z', '+y'],
    });
    const physics = new PhysicsContext();
    const shape = { type: 'box', size: { x: 0.5, y: 0.5 } } as const;
    physics.createBody2D({ shape, position: transform.centerOf2D({ x: 250, y: RIVER - 8 }), density: 400 });
    return [
      { name: 'sand', simulation: sand },
      definePixelBodies({ transform }),
      { name: 'physics', simulation: physics },
    ];
  },
};
