import { FixedTransform, FixedVec3 } from '@orrery/fixed-point';
import { expect, it } from 'vitest';
import { circle, cuboid, in3D, run, sphere, v, withFloor } from './support.js';

const placeOf = ({ transform }) => FixedVec3.toNumbers(transform.worldPosition);

function build(names, hasKeys) {
  const { physics } = withFloor(in3D);
  const shells = names.map((name) => {
    const agent = { transform: new FixedTransform() };
    return [
      name,
      { agent, body: physics.createBody({ shape: sphere(), agent, key: hasKeys ? name : undefined }) },
    ];
  });
  return { physics, ...Object.fromEntries(shells) };
}

function save(hasKeys) {
  const game = build(['hero', 'dog', 'crate'], hasKeys);
  for (const [i, name] of ['hero', 'dog', 'crate'].entries()) game[name].body.setPosition(v(3 * i, 4 + i));
  game.physics.createJoint({ type: 'distance', bodyA: game.hero.body, bodyB: game.dog.body });
  run(game.physics, 10);
  return { ...game, checkpoint: structuredClone(game.physics.captureCheckpoint()) };
}

function expectLoaded(loaded, saved, names) {
  for (const name of names) {
    const { body, agent } = loaded[name];
    expect([body.id, body.position, placeOf(agent)]).toEqual([
      saved[name].body.id,
      saved[name].body.position,
      body.position,
    ]);
    expect(body.agent).toBe(agent);
  }
  for (const { physics, hero } of [loaded, saved]) {
    hero.body.applyImpulse(v(1));
    run(physics, 60);
    physics.visualize();
  }
  expect([loaded.physics.computeStateHash(), placeOf(loaded.dog.agent)]).toEqual([
    saved.physics.computeStateHash(),
    saved.dog.body.position,
  ]);
}

it('a save fills the bodies and agents of a world that was built in the same order', () => {
  const [saved, loaded] = [save(false), build(['hero', 'dog', 'crate'], false)];
  loaded.physics.restoreCheckpoint(saved.checkpoint);
  expectLoaded(loaded, saved, ['hero', 'dog', 'crate']);
});

it('with keys, it fills them in any order, ends those that it lacks, and names the rest', () => {
  const [saved, loaded] = [save(true), build(['ghost', 'hero', 'cat', 'dog'], true)];
  const flat = loaded.physics.createBody2D({ shape: circle(), key: 'crate' });
  loaded.physics.restoreCheckpoint(saved.checkpoint);
  expect([loaded.ghost.body.isAlive, loaded.cat.body.isAlive, flat.isAlive]).toEqual([false, false, false]);
  expect(loaded.physics.getBody(loaded.physics.findId('crate'))).toMatchObject({
    key: 'crate',
    agent: undefined,
  });
  expect([loaded.physics.colliderCount, loaded.physics.findId('cat')]).toEqual([4, undefined]);
  expectLoaded(loaded, saved, ['hero', 'dog']);
});

it('two bodies can swap ids, and one that was destroyed and made again finds its former self', () => {
  const [saved, loaded] = [save(true), build(['dog', 'hero', 'crate'], true)];
  loaded.crate.body.destroy();
  loaded.crate.body = loaded.physics.createBody({ shape: cuboid(), agent: loaded.crate.agent, key: 'crate' });
  loaded.physics.restoreCheckpoint(saved.checkpoint);
  expectLoaded(loaded, saved, ['hero', 'dog', 'crate']);
});

it('a refused save leaves every handle as it was, and keys are unique', () => {
  const [{ checkpoint }, { physics, hero }] = [save(true), build(['dog', 'hero'], true)];
  const [{ id }, hash] = [hero.body, physics.computeStateHash()];
  checkpoint.blocks.find(({ key }) => key === 'collider-identities/0').header[1][0] = 'hero';
  expect(() => physics.restoreCheckpoint(checkpoint)).toThrow(/keys are malformed/);
  expect(() => physics.createBody({ shape: sphere(), key: 'hero' })).toThrow(
    /another collider has the key "hero"/,
  );
  expect([hero.body.id, physics.computeStateHash()]).toEqual([id, hash]);
});
