import {
  defineCommand,
  defineMember,
  defineSystem,
  replay,
  Stack,
  startRecording,
  Timeline,
} from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Context, component, defineRegistry, field, refField } from '../src/index.js';

class Purse {
  #coins;
  constructor(coins) {
    this.#coins = coins;
  }
  get coins() {
    return this.#coins;
  }
  add(coins) {
    this.#coins += coins;
  }
}

const axe = { id: 'axe', uses: 0 };
const registry = defineRegistry({
  position: field('vec2'),
  total: field('f64'),
  leader: field('entity'),
  owner: component({
    age: field('u8'),
    purse: refField({
      default: new Purse(0),
      codec: { encode: (purse) => purse.coins, decode: (coins) => new Purse(coins) },
    }),
  }),
  bag: refField({
    default: new Map(),
    codec: { encode: (map) => [...map], decode: (list) => new Map(list) },
  }),
  kit: refField({
    default: { weapon: axe, marks: new Set() },
    codec: {
      encode: ({ marks }) => [...marks],
      decode: (marks) => ({ weapon: axe, marks: new Set(marks) }),
    },
  }),
  pixels: refField({
    default: new Uint8Array(2),
    codec: { encode: (bytes) => bytes, decode: (bytes) => bytes },
  }),
});
const { position, total, leader, owner, bag, kit, pixels } = registry;
const ecs = defineMember('ecs');

/** Everything that the host writes reaches `total`, through a system and through a command. */
function createGame(options = { maxEntities: 5000 }) {
  const context = new Context({ registry, ...options });
  const [a, b] = [0, 1].map(() => context.createEntity({ position: { x: 0, y: 0 }, total: 0, owner: {} }));
  let x;
  const placed = context.createGroup({ include: [position, owner] });
  placed.writeColumns([position], (_, columns) => {
    x = columns.x;
  });
  function addUp() {
    for (const entity of placed) {
      const sum = context.get(entity, position).x + context.get(entity, owner.purse).coins;
      context.set(a, total, context.get(a, total) + sum);
    }
  }
  const drift = defineSystem({
    key: 'drift',
    version: 1,
    state: {},
    tick() {
      placed.writeColumns([position], (_, columns) => columns.x[1]++);
      context.get(b, owner.purse).add(1);
      addUp();
    },
  });
  const count = defineCommand({ key: 'count', apply: addUp });
  const fail = defineCommand({
    key: 'fail',
    apply() {
      x[0] = 99;
      context.get(b, owner.purse).add(99);
      throw new Error('no');
    },
  });
  const stack = new Stack({ members: [ecs.use(context), drift], commands: [count, fail] });
  return { stack, context, placed, a, b, x, count, fail };
}

function expectReplay(recording, stack) {
  const copy = createGame().stack;
  replay(copy, structuredClone(recording));
  expect(copy.computeStateHash()).toBe(stack.computeStateHash());
}

describe('while recording', () => {
  it('a write through a kept column becomes a command, and checked writes are not repeated', () => {
    const { stack, context, a, b, x } = createGame();
    const recorder = startRecording(stack, { audit: true });
    stack.tick();
    context.set(b, position, { x: 4, y: 4 });
    stack.tick();
    x[0] = 7;
    stack.tick();
    const recording = recorder.stop();
    expect(recording.commands.map(({ tickCount, command }) => [tickCount, command.args])).toEqual([
      [1, { entity: b, component: 'position', values: { value: { x: 4, y: 4 } } }],
      [2, { entity: a, component: 'position', values: { value: { x: 7, y: 0 } } }],
    ]);
    expectReplay(recording, stack);
  });

  it.each([{ maxEntities: 5000 }, {}])('any mix of raw and checked changes replays (%o)', (options) => {
    const steps = [
      ({ stack }) => stack.tick(),
      ({ stack }) => stack.computeStateHash(),
      ({ stack, count }) => stack.apply(count.create()),
      ({ stack, fail }) => expect(() => stack.apply(fail.create())).toThrow('no'),
      ({ x }, n) => x.fill(n, n % 3, 3),
      ({ context, a }, n) => context.set(a, position, { x: n, y: 0 }),
      ({ context, b }, n) => (context.getRef(b, position).y = n),
      ({ context, b }, n) => context.get(b, owner).purse.add(n),
      ({ context, a }, n) => context.set(a, owner.purse, new Purse(n)),
      ({ purse }, n) => purse.add(n),
      ({ context }) => context.createEntity({ position: { x: 1, y: 1 }, owner: {} }),
      ({ context, placed }) => placed.size > 2 && context.destroyEntity(placed.toArray()[2]),
    ];
    const script = fc.array(fc.tuple(fc.nat(steps.length - 1), fc.nat(3)), { maxLength: 25, size: 'max' });
    const property = fc.property(script, (choices) => {
      const [game, unrecorded] = [createGame(options), createGame({ maxEntities: 5000 })];
      for (const each of [game, unrecorded]) each.purse = each.context.get(each.a, owner.purse);
      const recorder = startRecording(game.stack, { hashInterval: 1 });
      for (const [step, n] of choices) for (const each of [game, unrecorded]) steps[step](each, n);
      expectReplay(recorder.stop(), game.stack);
      expect(game.stack.computeStateHash()).toBe(unrecorded.stack.computeStateHash());
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('a write outlasts the growth of its column', () => {
    const { stack, context, placed, a, x } = createGame({});
    const recorder = startRecording(stack);
    x[0] = 5;
    for (let i = 0; i < 4096; i++) context.createEntity();
    placed.readColumns([position], () => {});
    stack.tick();
    expect(context.get(a, position).x).toBe(5);
    expectReplay(recorder.stop(), stack);
  });

  it('a value that set would refuse is taken back, and the rest is kept', () => {
    const { stack, context, a, b, x } = createGame();
    const recorder = startRecording(stack);
    x.set([Number.NaN, 3]);
    expectError(() => stack.tick(), 'invalid-argument', `entity ${a}`);
    context.get(a, owner.purse).add(Number.NaN);
    expectError(() => stack.tick(), 'invalid-argument', 'owner.purse');
    expect([x[0], context.get(b, position).x, context.get(a, owner.purse).coins]).toEqual([0, 3, 0]);
    stack.tick();
    expectReplay(recorder.stop(), stack);
  });

  it('a timeline keeps a write made at its head, and none made in the past', async () => {
    const { stack, x } = createGame();
    const timeline = new Timeline(stack);
    for (let i = 0; i < 3; i++) stack.tick();
    x[0] = 7;
    await timeline.seek({ tickCount: 1 });
    x[0] = 8;
    expectError(() => stack.tick(), 'in-past');
    x[0] = 9;
    await timeline.seek({ tickCount: 2 });
    expect(x[0]).toBe(0);
    await timeline.seek(timeline.head);
    expect(x[0]).toBe(7);
    expectReplay(timeline.toRecording(), stack);
  });
});

it('a failed game command is undone, though it wrote without saying so', () => {
  const { stack, context, a, fail } = createGame();
  const purse = context.get(a, owner.purse);
  const hash = stack.computeStateHash();
  expect(() => stack.apply(fail.create())).toThrow('no');
  expect(stack.computeStateHash()).toBe(hash);
  expect(context.get(a, owner.purse)).toBe(purse);
});

it('a reader that reorders its slots changes no later loop', () => {
  const { placed } = createGame();
  placed.readColumns([], ({ slots }) => slots.reverse());
  placed.writeColumns([], ({ slots }) => expect([...slots]).toEqual([0, 1]));
});

it('a raw write of what is no entity is refused before it is saved', () => {
  const { context, a } = createGame();
  context.add(a, leader);
  context.getFixedColumns(leader)[0] = 0.5;
  expectError(() => context.captureCheckpoint(), 'invalid-argument', `0.5 in leader of entity ${a}`);
});

describe("a codec's value", () => {
  it("of maps, sets, arrays and plain objects refuses changes, and the game's own objects stay free", () => {
    const { context, a } = createGame();
    const given = new Map([['gold', { count: 1 }]]);
    context.set(a, bag, given);
    context.add(a, kit);
    given.get('gold').count++;
    expectError(() => context.get(a, bag).set('gems', 9), 'read-only', 'bag');
    expectError(() => context.get(a, kit).marks.add(1), 'read-only', 'kit');
    expect(() => context.get(a, bag).get('gold').count++).toThrow(TypeError);
    expect(context.get(a, bag)).toEqual(new Map([['gold', { count: 1 }]]));
    expect([context.get(a, kit).weapon === axe, Object.isFrozen(axe)]).toEqual([true, false]);
  });

  it('of another kind is saved with its changes, which reach no other entity, default or checkpoint', () => {
    const { context, stack, a, b } = createGame();
    for (const entity of [a, b]) context.add(entity, pixels);
    const before = stack.captureCheckpoint();
    const read = (world, entity) => [world.get(entity, owner.purse).coins, world.get(entity, pixels)[0]];
    const purse = context.get(a, owner.purse);
    stack.computeStateHash();
    purse.add(5);
    context.get(a, pixels)[0] = 6;
    const loaded = createGame();
    loaded.stack.restoreCheckpoint(structuredClone(stack.captureCheckpoint()));
    expect([read(context, a), read(loaded.context, a), read(context, b)]).toEqual([
      [5, 6],
      [5, 6],
      [0, 0],
    ]);

    context.remove(a, owner);
    context.add(a, owner);
    expect(context.get(a, owner.purse).coins).toBe(0);
    context.get(b, owner.purse).add(1);
    stack.restoreCheckpoint(before);
    expect([read(context, a), read(context, b)]).toEqual([
      [0, 0],
      [0, 0],
    ]);
  });
});

describe('a kept column that the context has outgrown', () => {
  function outgrow() {
    const game = createGame({});
    for (let i = 0; i < 4096; i++) game.context.createEntity();
    game.placed.readColumns([position], () => {});
    return game;
  }

  it.each([
    ['a hash', (stack) => stack.computeStateHash()],
    ['a checkpoint', (stack) => stack.captureCheckpoint()],
    ['one of the next ticks', (stack) => [stack.tick(), stack.tick()]],
  ])('has its write refused by %s, once, and the game goes on', (_, use) => {
    const { stack, context, a, x } = outgrow();
    use(stack);
    for (let round = 0; round < 2; round++) {
      x[0] += 5;
      expectError(() => use(stack), 'stale-handle', 'position.x');
      use(stack);
    }
    expect(context.get(a, position).x).toBe(0);
  });
});
