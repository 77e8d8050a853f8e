import { defineEdit, definePass, Random, SandWorld, type SandWorldOptions } from '@orrery/sand';
import { describeConformance } from '../../src/conformance.js';

const ground = definePass({
  key: 'ground',
  version: 1,
  generate: (canvas) => canvas.fillRect({ x: canvas.x, y: 20, width: 64, height: 8, material: 'stone' }),
});
const drip = defineEdit({
  key: 'drip',
  apply(x: number, editor) {
    editor.setCell({ x: x + Random.int(editor.random, 0, 9), y: -9, material: 'water' });
  },
});
const square = (x: number, y: number, side: number) => ({ x, y, width: side, height: side });

function describeWorld(name: string, options: SandWorldOptions) {
  const createEmpty = () => new SandWorld({ passes: [ground], edits: [drip], ...options });
  describeConformance(name, {
    createEmpty,
    create() {
      const world = new SandWorld({ passes: [ground], edits: [drip], seed: 5, ...options });
      world.fillCircle({ x: -3, y: 0, radius: 7, material: 'sand' });
      world.fillRect({ ...square(10, 10, 10), material: 'water' });
      world.fillRect({ ...square(30, 12, 8), material: 'wood' });
      return world;
    },
    mutators: {
      setCell: (world) => world.setCell({ x: 200, y: 0, material: 'wood', layer: 'background' }),
      protect: (world) => world.protect({ ...square(30, 12, 8), rate: 50 }),
      createBody: (world) => world.createBody({ x: -30, y: 10, width: 4, height: 8 }),
      fillRect: (world) => world.fillRect({ ...square(31, 9, 3), material: 'lava' }),
      fillCircle: (world) => world.fillCircle({ x: 15, y: -20, radius: 3, material: 'snow' }),
      setWind: (world) => world.setWind(-0.6),
      drawLine: (world) => world.drawLine({ from: { x: -20, y: -9 }, to: { x: 9, y: -5 }, material: 'ice' }),
      floodFill: (world) => world.floodFill({ x: -40, y: 22, reach: 3, material: 'brick' }),
      schedule: (world) => world.schedule({ tick: world.tickCount + 4, key: 'drip', args: 3 }),
      explode: (world) => world.explode({ x: 30, y: 18, radius: 5, fill: 'fire' }),
      setTemperature: (world) => world.setTemperature({ x: -15, y: -8, radius: 6, temperature: 400 }),
      createPiece: (world) =>
        world.pieces.create({
          x: -70,
          y: 18,
          blueprint: { width: 2, height: 2, materials: ['empty', 'brick'], cells: [1, 1, 0, 1] },
        }),
      movePieces: (world) =>
        world.pieces.move(world.pieces.list().map(({ id }) => ({ id, x: -80, y: 19, angle: 0.1 }))),
      cutLoosePieces: (world) => world.pieces.cutLoose(),
      rejoinPiece: (world) => world.pieces.rejoin(world.pieces.list()[0].id),
      createObstacle: (world) =>
        world.pieces.create({ x: 12, y: 18, mask: { width: 2, height: 1, cells: [1, 1] } }),
      destroyPiece: (world) => world.pieces.destroy(world.pieces.list().at(-1).id),
      setBody: (world) => world.bodies[0].walk(40),
      paste: (world) => world.paste({ x: -50, y: 0, blueprint: world.copy(square(10, 15, 8)) }),
      addParticle: (world) => world.addParticle({ x: 0, y: -9, material: 'oil', velocity: { x: 50, y: 0 } }),
      throwCells: (world) =>
        world.throwCells({ ...square(-20, 0, 40), velocity: { x: 0, y: -60 }, scatter: 30 }),
      edit: (world) => world.edit(drip, -30),
      setMaxChunksPerTick: (world) => world.setMaxChunksPerTick(2),
      requestChunks: (world) => world.requestChunks({ key: 'me', ...square(0, 0, 9) }),
      setRepairRate: (world) => world.regions[0].setRate(200),
      releaseChunks: (world) => world.releaseChunks('me'),
      destroyBody: (world) => world.bodies[0].destroy(),
      destroyRegion: (world) => world.regions[0].destroy(),
    },
    refusals: {
      'an unknown material': (world) => world.fillRect({ ...square(0, 0, 4), material: 'cheese' }),
      'an unknown tag': (world) =>
        world.fillCircle({ x: 0, y: 0, radius: 2, material: 'sand', replace: '#wet' }),
      'half a cell': (world) => world.setCell({ x: 0.5, y: 0, material: 'sand' }),
      'a missing argument': (world) => world.apply({ type: 'explode' }),
      'an edit that fails late': (world) => world.edit(drip, Number.NaN),
      'a body without a size': (world) => world.createBody({ x: 0, y: 0, width: 0, height: 1 }),
      'an unknown body': (world) => world.apply({ type: 'setBody', args: { id: 3, x: 0 } }),
      'an unknown piece': (world) => world.pieces.move([{ id: 99, x: 0, y: 0, angle: 0 }]),
      'an empty region': (world) => world.protect(square(0, 0, 0)),
      'an edit in the past': (world) => world.schedule({ tick: -1, key: 'drip', args: 0 }),
    },
    observe(world) {
      world.readRegion(square(64 * world.tickCount, 0, 70));
      world.countMaterials({ ...square(-50, -50, 100), particles: true });
      world.onSplash(() => {});
      world.unloadChunks();
    },
    quietTicks: 5,
  });
}

describeWorld('A sand world', {});
describeWorld('A sand world that unloads at once', { unloading: { afterTicks: 1 } });
