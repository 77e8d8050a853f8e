import { Random } from '@orrery/maths';
import { builtInScenes } from '@orrery/scenes';
import { it } from 'vitest';
import { createBench } from './bench.js';

// Whatever the viewer's tools and panels can do to a built-in scene, its later ticks must not fail.

const SEEDS = Number(process.env.ORRERY_SEEDS ?? 1);
/** By default a scene runs only this far, and its rounds of edits come that much closer together. */
const MAX_TICKS = SEEDS > 1 ? Infinity : 48;
const ROUNDS = 4;
const EDITS_A_ROUND = 6;

function createDice(seed) {
  const random = Random.create(seed);
  const below = (count) => Random.int(random, 0, count);
  return { below, pick: (items) => items[below(items.length || 1)] };
}

const editsByKind = {
  async atmos(run, { below, pick }) {
    const { simulations } = await run('listSimulations');
    const place = async () => {
      const { id: simulation, chunkSize } = pick(simulations);
      const { position: chunk, origin } = pick((await run('listChunks', { simulation })).chunks) ?? {};
      const at = (axis) => (origin?.[axis] ?? 0) + below(chunkSize[axis]);
      return { simulation, chunk, min: { x: at('x'), y: at('y'), z: at('z') } };
    };
    const [{ simulation, chunk, min }, other] = [await place(), await place()];
    const reach = pick([0, 2, 12]);
    const box = { simulation, min, max: { x: min.x + reach, y: min.y + reach, z: min.z + reach } };
    const linkSet = pick((await run('listLinkSets')).linkSets)?.id;
    const { name: gas } = pick((await run('listGases')).gases);
    return [
      ...['solid', 'open', 'void', 3].map((classification) => ['editRegion', { ...box, classification }]),
      ['editRegion', { ...box, clearGas: true }],
      ['editRegion', { ...box, gases: { [gas]: 200 }, gasTemperature: pick([1, 293, 3000]) }],
      [
        'createPortal',
        { first: { simulation, ...min }, second: { simulation: other.simulation, ...other.min } },
      ],
      ['setOpenFraction', { linkSet, openFraction: 0 }],
      ['destroyLinkSet', { linkSet }],
      ...['removeChunk', 'sealChunk', 'wakeChunk'].map((op) => [op, { simulation, chunk }]),
      ['removeGas', { name: gas }],
      ['setSolverEnabled', { name: pick((await run('listSolvers')).solvers).name, isEnabled: false }],
    ];
  },
  async physics(run, { below, pick }) {
    const { bodies } = await run('listBodies');
    // A scene's code holds on to its few special bodies, which come first or last.
    const { id: body, position } = pick(pick([bodies, bodies.slice(0, 4), bodies.slice(-4)])) ?? {};
    const shape =
      position?.z === undefined ? { type: 'circle', radius: 0.5 } : { type: 'sphere', radius: 0.5 };
    const impulse = { ...position, x: below(2000), y: below(2000) };
    return [
      ['removeBody', { body }],
      ['removeBody', { body }],
      ['pushBody', { body, impulse }],
      ['addBody', { shape, position }],
      ['updatePhysics', { settings: { substeps: 1 + below(8), sleep: pick([true, false]) } }],
    ];
  },
  async fire(_, { below }) {
    const min = { x: below(16), y: below(16), z: 0 };
    return ['ignite', 'douse'].map((op) => [op, { min, max: { x: min.x + 8, y: min.y + 8, z: 3 } }]);
  },
  async sand(run, { below, pick }) {
    const { materials } = await run('getSand');
    const { bodies } = await run('listSandBodies');
    const at = { x: below(400), y: below(250) };
    return [
      ['fillSandCircle', { ...at, radius: 1 + below(30), material: pick(materials).name }],
      ['explodeSand', { ...at, radius: 4 + below(30) }],
      ['removeSandBody', { body: pick(bodies)?.id }],
      ['updateSand', { wind: below(3) - 1 }],
    ];
  },
};

/** Takes away all that a scene's code might count on. */
const removalsByKind = {
  async atmos(run) {
    for (const { id: simulation } of (await run('listSimulations')).simulations)
      for (const { position } of (await run('listChunks', { simulation })).chunks)
        await run('removeChunk', { simulation, chunk: position });
  },
  async physics(run) {
    const { count, bodies } = await run('listBodies', { limit: 40 });
    const last = (await run('listBodies', { offset: Math.max(0, count - 40) })).bodies;
    // A body may have gone with another, as the limbs of a ragdoll do.
    for (const { id } of [...bodies, ...last]) await run('removeBody', { body: id }).catch(() => {});
  },
  async sand(run) {
    for (const { id } of (await run('listSandBodies')).bodies) await run('removeSandBody', { body: id });
  },
};

// Fire is slow on a software GPU, and a scene of fire alone has no code that an edit could upset.
const scenes = builtInScenes.filter(
  ({ name, options }) => name === 'everything' || !options.includes('device'),
);

it.for(scenes)('$name survives the removal of its parts', async ({ name, ticks }, { expect }) => {
  const { run } = createBench();
  await run('openScene', { scene: name });
  await run('tick', { count: 2 });
  for (const { kind, name: member } of (await run('describeProject')).members)
    await removalsByKind[kind]?.((op, args) => run(op, { member, ...args }));
  const count = Math.min(ticks, MAX_TICKS);
  expect(await run('tick', { count })).toMatchObject({ ticksRun: count });
});

const cases = scenes.flatMap(({ name, ticks }) =>
  Array.from({ length: SEEDS }, (_, seed) => ({ name, ticks, seed })),
);

it.for(cases)('$name survives random edits, seed $seed', async ({ name, ticks, seed }, { expect }) => {
  const { run } = createBench();
  const dice = createDice(seed);
  await run('openScene', { scene: name });
  const members = (await run('describeProject')).members.filter(({ kind }) => kind in editsByKind);
  const count = Math.ceil(Math.min(ticks, MAX_TICKS) / ROUNDS);
  for (let round = 0; round < ROUNDS; round++) {
    for (let edit = 0; edit < EDITS_A_ROUND && members.length > 0; edit++) {
      const { kind, name: member } = dice.pick(members);
      const edits = await editsByKind[kind]((op, args) => run(op, { member, ...args }), dice);
      const [op, args] = dice.pick(edits);
      // A refusal changes nothing, and is as good as success.
      await run(op, { member, ...args }).catch(({ code }) => expect(code).not.toBe('failed'));
    }
    await run('tick', { count });
  }
  const { tick, timeline } = (await run('status')).project;
  expect(tick).toBe(ROUNDS * count);
  expect(timeline.head.sequence).toBeGreaterThanOrEqual(Math.min(members.length, 1));
});

it.for([
  [
    'its ports are docked by hand',
    'createDock',
    (station, shuttle) => ({
      first: { simulation: station, min: { x: 18, y: 4 }, max: { x: 18, y: 6 } },
      second: { simulation: shuttle, min: { x: 2, y: 4 }, max: { x: 2, y: 6 } },
    }),
  ],
  [
    'its vent is walled up',
    'editRegion',
    (simulation) => ({ simulation, min: { x: 4, y: 8 }, classification: 'solid' }),
  ],
  ['its shuttle is removed', 'removeChunk', (_, simulation) => ({ simulation, chunk: { x: 0, y: 0 } })],
])('docking goes on after %s', async ([, op, argsOf], { expect }) => {
  const { run } = createBench();
  await run('openScene', { scene: 'docking' });
  await run(op, argsOf(...(await run('listSimulations')).simulations.map(({ id }) => id)));
  expect(await run('tick', { count: 600 })).toMatchObject({ tick: 600 });
});

it("leaves docking's valve as the user sets it", async ({ expect }) => {
  const { run } = createBench();
  await run('openScene', { scene: 'docking' });
  await run('tick', { count: 22 });
  const [{ id: linkSet }] = (await run('listLinkSets')).linkSets;
  await run('setOpenFraction', { linkSet, openFraction: 0 });
  await run('tick', { count: 20 });
  expect((await run('listLinkSets')).linkSets[0].openFraction).toBe(0);
});
