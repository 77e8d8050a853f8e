import {
  Context,
  component,
  defineRegistry,
  field,
  primaryKey,
  reactiveField,
  transientField,
} from '@orrery/ecs';
import { defineMember, Stack } from '@orrery/runtime';
import { restoreSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';

const ecs = defineMember('ecs');
const shipped = { health: field('i32'), name: primaryKey('string'), sprite: transientField() };
const patched = defineRegistry({ ...shipped, stamina: reactiveField('u8', { default: 50 }) });
const { health, stamina, sprite } = patched;

function saveShippedGame(heroValues = { health: 100 }) {
  const context = new Context({ registry: defineRegistry(shipped) });
  const stack = new Stack({ members: [ecs.use(context)], version: 1 });
  context.createEntity(heroValues);
  stack.tick();
  const troll = context.createEntity({ health: 7 });
  return {
    checkpoint: structuredClone(stack.captureCheckpoint()),
    troll,
    identity: context.identityOf(troll),
  };
}

function addStamina(stack, savedVersion) {
  const context = stack.get(ecs);
  for (const entity of context.createGroup({ include: [health] }))
    context.set(entity, stamina, savedVersion + 20);
}

function startPatchedGame(migrate, heroValues = { health: 120, stamina: 60 }) {
  const context = new Context({ registry: patched });
  const hero = context.createEntity({ ...heroValues, sprite: 'hero' });
  const stack = new Stack({ members: [ecs.use(context)], version: 2, migrate });
  return { stack, context, hero, ref: context.getRef(hero, health) };
}

it('migrate adds a component to old entities, once, and what set-up kept goes on working', () => {
  const { troll, identity, ...save } = saveShippedGame();
  const { stack, context, hero, ref } = startPatchedGame(addStamina);
  const tired = context.createGroup({ include: [stamina] });
  restoreSave(stack, save);
  expect([...tired].map((entity) => [entity, context.get(entity, stamina)])).toEqual([
    [hero, 21],
    [troll, 21],
  ]);
  expect([ref.value, context.get(hero, sprite), context.identityOf(troll)]).toEqual([100, 'hero', identity]);

  context.set(hero, stamina, 3);
  const next = startPatchedGame(addStamina);
  restoreSave(next.stack, { checkpoint: stack.captureCheckpoint() });
  expect([next.context.get(hero, stamina), next.stack.computeStateHash()]).toEqual([
    3,
    stack.computeStateHash(),
  ]);
});

it('a migrate that throws leaves the game as it was', () => {
  const { stack, context, hero, ref } = startPatchedGame((loaded) => {
    addStamina(loaded, 1);
    addStamina(loaded, 999);
  });
  const hash = stack.computeStateHash();
  expectError(() => restoreSave(stack, saveShippedGame()), 'invalid-argument', 'stamina');
  expect([stack.computeStateHash(), ref.value, context.get(hero, sprite)]).toEqual([hash, 120, 'hero']);
});

it('a ref does not pass to a saved entity of another name', () => {
  const { stack, ref } = startPatchedGame(addStamina, { health: 1, name: 'Loki' });
  restoreSave(stack, saveShippedGame({ health: 1, name: 'Thor' }));
  expectError(() => ref.value, 'stale-handle');
});

it('a migrate that throws gives back the transient values of entities that the save lacks', () => {
  const registry = defineRegistry({
    ...shipped,
    look: component({ tint: field('u8'), mesh: transientField() }),
  });
  const context = new Context({ registry });
  const migrate = () => {
    for (const entity of context.createGroup()) context.set(entity, registry.sprite, 'migrated');
    throw new Error('botched');
  };
  const stack = new Stack({ members: [ecs.use(context)], version: 2, migrate });
  const hero = context.createEntity({ look: { mesh: 'cape' } });
  stack.tick();
  const elf = context.createEntity({ sprite: 'elf', look: { mesh: 'bow' } });
  const drawn = context.createGroup({ include: [registry.sprite] });
  expect(() => restoreSave(stack, saveShippedGame())).toThrow('botched');
  expect([hero, elf].map((entity) => context.get(entity, registry.look.mesh))).toEqual(['cape', 'bow']);
  expect([drawn.toArray(), context.get(elf, registry.sprite)]).toEqual([[elf], 'elf']);
});
