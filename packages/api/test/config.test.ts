import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { AtmosConfig, AtmosSimulation, AtmosWorld, defineSolverSettings, gasConstant } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, gases, runUntilAsleep } from './rooms.js';

describe('a configuration', () => {
  it('starts with no gases, and gives id 0 to the first registered', () => {
    expect(new AtmosConfig().gases.count).toBe(0);
    const registry = new AtmosConfig({ gases }).gases;
    expect([registry.get('oxygen').id, registry.get(2).name, registry.get('Oxygen')]).toEqual([
      0,
      'plasma',
      undefined,
    ]);
  });

  it('is a detached copy that cannot change', () => {
    const options = { gases: [{ name: 'a' }] };
    const world = new AtmosWorld({ config: options });
    options.gases.push({ name: 'b' });
    expect(world.config.gases.count).toBe(1);
    expect(() => Object.assign(world.config, { substeps: 9 })).toThrow(TypeError);
    expect(() => Object.assign(world.config.gases.get('a'), { diffusion: 1 })).toThrow(TypeError);
  });

  it('keeps what a change leaves undefined', () => {
    expect(new AtmosConfig({ substeps: 9 }).with({ substeps: undefined, sleep: false })).toMatchObject({
      substeps: 9,
      sleep: false,
    });
  });

  it('falls back to a default heat capacity', () => {
    const config = new AtmosConfig({ gases: [{ name: 'a' }] });
    expect(config.gases.get('a').molarHeatCapacity).toBe(2.5 * gasConstant);
    expect(config.with({ defaultMolarHeatCapacity: 30 }).gases.get('a').molarHeatCapacity).toBe(30);
  });

  it('survives JSON', () => {
    const config = new AtmosConfig({ gases, substeps: 2 });
    expect(new AtmosConfig(JSON.parse(JSON.stringify(config))).equals(config)).toBe(true);
    expect(config.with({ substeps: 3 }).equals(config)).toBe(false);
  });

  const burn = {
    name: 'burn',
    inputs: { oxygen: 1 },
    rate: { type: 'arrhenius', factor: 1, activationEnergy: 0 },
  };
  it.each([
    [{ gases: [{ name: 'a' }, { name: 'a' }] }, 'gases[1] repeats "a"'],
    [{ gases: [{ name: '' }] }, 'gases[0].name'],
    [{ gases: [{ name: 'a', molarHeatCapacity: Number.NaN }] }, /gases\[0\].molarHeatCapacity.*NaN/],
    [{ gases: [{ name: 'a', diffusion: 1.5 }] }, /diffusion.*1.5/],
    [{ substeps: 1.5 }, 'substeps'],
    [{ subSteps: 2 }, 'subSteps'],
    [{ reactions: [burn] }, 'reactions[0] uses "oxygen", which is not a registered gas'],
    [{ gases, reactions: [{ ...burn, inputs: {} }] }, 'at least one input'],
    [null, 'must be an object'],
  ])('refuses %j', (options, message) => {
    expectError(() => new AtmosConfig(options), 'invalid-config', message);
  });
});

describe('a change of configuration', () => {
  it('reaches every simulation, through the world or any of them', () => {
    const world = createWorld();
    const [station, shuttle] = [addRoom(world), addRoom(world)];
    station.setConfig(station.config.with({ gases: [...station.config.gases, { name: 'argon' }] }));
    shuttle.addGas(at(0), { gas: 'argon', moles: 1 });
    expect(shuttle.config).toBe(world.config);
    expect(shuttle.sampleMoles(at(0), 3)).toBe(1);
  });

  it('never relabels stored gas', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { oxygen: 2, plasma: 5 } });
    const tank = world.createContainer({ volume: 1 });
    tank.addGas({ gas: 'plasma', moles: 7 });
    const [digest, checkpoint] = [room.computeDigest(), world.captureCheckpoint()];
    world.setConfig({ gases: [gases[2], { name: 'argon' }, gases[0]] });
    expect(room.computeDigest()).toBe(digest);
    world.tick();
    expect([room.getVoxelSnapshot(at(1)).moles, tank.getMoles(0)]).toEqual([{ oxygen: 2, plasma: 5 }, 7]);
    expectBalanced(world);
    world.restoreCheckpoint(checkpoint);
    expect([room.sampleMoles(at(1), 0), tank.getMoles(2), world.config.gases.get('argon')]).toEqual([
      2,
      7,
      undefined,
    ]);
  });

  it('lets nothing make a gas that a solver has dropped in this tick', () => {
    const rate = { type: 'linear', temperature: { from: [0, 1], to: [1, 1] } };
    const world = createWorld({
      reactions: [{ name: 'fuse', inputs: { oxygen: 1 }, outputs: { plasma: 1 }, rate }],
    });
    const room = addRoom(world, { fill: { oxygen: 5 } });
    const tank = world.createContainer({ volume: 1 });
    const { config } = world;
    const drop = () => {
      world.setConfig({ gases: gases.slice(0, 2) });
      const plasma = { gas: 'plasma', moles: 1 };
      const box = { min: at(0), gases: [plasma] };
      for (const add of [
        () => room.addGas(at(0), plasma),
        () => tank.addGas(plasma),
        () => room.editBox(box),
      ])
        expectError(add, 'unknown-gas', 'dropped "plasma"');
    };
    world.solvers.register('drop', drop, { before: 'advection' });
    const start = world.captureCheckpoint();
    world.tick();
    expect([world.config.gases.count, room.sampleMoles(at(0), 'oxygen')]).toEqual([2, 5]);

    // Taking the change back in the same tick leaves the reaction running.
    world.restoreCheckpoint(start);
    world.solvers.register('keep', () => world.setConfig(config), { after: 'drop' });
    world.tick();
    expect(room.sampleMoles(at(0), 'plasma')).toBeCloseTo(0.05);
  });

  it('cannot drop a gas that the world holds', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { plasma: 5 } });
    const tank = world.createContainer({ volume: 1 });
    const dropPlasma = () => world.setConfig({ gases: gases.slice(0, 2) });
    expectError(dropPlasma, 'gas-in-use', '"plasma"');
    room.getMixture(at(0)).transferTo(tank);
    room.editBox({ min: at(0), max: at(3, 3), clearGas: true });
    expectError(dropPlasma, 'gas-in-use');
    tank.remove();
    dropPlasma();
    expectBalanced(world);
  });

  it('wakes what slept under the old rules, unless nothing changed', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { oxygen: 2 } });
    runUntilAsleep(world);
    world.setConfig({ gases });
    expect(room.awakeChunkCount).toBe(0);
    world.setConfig({ gases, substeps: 1 });
    expect(room.awakeChunkCount).toBe(1);
  });

  it('builds on the earlier changes of a tick when given as a function', () => {
    const world = createWorld();
    world.solvers.register('first', () => world.setConfig((config) => config.with({ substeps: 8 })));
    world.solvers.register('second', () => world.setConfig((config) => config.with({ voxelVolume: 2 })));
    world.tick();
    expect(world.config).toMatchObject({ substeps: 8, voxelVolume: 2 });
  });

  it('waits for the next tick when made inside one', () => {
    const simulation = new AtmosSimulation({ config: { gases } });
    const seen = [];
    simulation.world.solvers.register('first', ({ world, config }) =>
      world.setConfig(config.with({ substeps: 9 })),
    );
    simulation.world.solvers.register('second', ({ config }) =>
      seen.push(config.substeps, simulation.config.substeps),
    );
    simulation.tick();
    simulation.tick();
    expect(seen).toEqual([undefined, undefined, 9, 9]);
  });
});

describe('solver settings', () => {
  const fire = defineSolverSettings({ key: 'mod/fire' });
  const fuels = defineSolverSettings({
    key: 'mod/fuels',
    encode: (names) => [...names].sort(),
    decode: (names, registry) => names.map((name) => registry.get(name).id),
  });
  const hashWith = (...solverSettings) => createWorld({ solverSettings }).computeStateHash();

  it('are detached, immutable snapshots', () => {
    const settings = { ignition: 600 };
    const config = new AtmosConfig({ solverSettings: [fire.entry(settings)] });
    settings.ignition = 1;
    expect(config.getSettings(fire)).toEqual({ ignition: 600 });
    expect(Object.isFrozen(config.getSettings(fire))).toBe(true);
    expect(config.getSettings(fuels)).toBeUndefined();
  });

  it('go through their codec, which sees the registry', () => {
    const config = new AtmosConfig({ gases, solverSettings: [fuels.entry(new Set(['plasma', 'oxygen']))] });
    expect(config.getSettings(fuels)).toEqual([0, 2]);
    expect(config.getSettings(fuels)).toBe(config.getSettings(fuels));
    expect(config.with({ gases: gases.toReversed() }).getSettings(fuels)).toEqual([2, 0]);
    expectError(() => fire.entry(new Set()), 'invalid-argument', 'instance of Set');
  });

  it('are hashed by value and key, in any order', () => {
    const [a, b] = [fire.entry({ ignition: 600 }), fuels.entry(['plasma'])];
    expect(hashWith(a, b)).toBe(hashWith(b, a));
    expect(hashWith(a)).not.toBe(hashWith(fire.entry({ ignition: 601 })));
  });

  it('need a key when one definition has several entries', () => {
    const config = new AtmosConfig({ solverSettings: [fire.entry(1, 'deck'), fire.entry(2, 'hold')] });
    expectError(() => config.getSettings(fire), 'ambiguous', '"deck", "hold"');
    expect([config.getSettings(fire, 'hold'), config.getSettings(fuels, 'hold')]).toEqual([2, undefined]);
  });

  it('have unique, non-empty keys', () => {
    expectError(() => hashWith(fire.entry(1), fire.entry(2)), 'invalid-config', 'repeats');
    expectError(() => hashWith(fire.entry(1, '')), 'invalid-config', 'key');
  });

  it.each([
    ['an object', () => ({ deep: [{ kelvins: 1 }] }), (value) => value.deep[0].kelvins++],
    ['a map', () => new Map([['a', 1]]), (value) => value.set('a', 2)],
    ['a set', () => new Set(), (value) => value.add('a')],
    ['a typed array in plain data', undefined, (value) => value.table.fill(5)],
  ])('that decode to %s refuse a change in place', (_, decode, change) => {
    const settings = defineSolverSettings({ key: 'mod/table', decode });
    const world = createWorld({ solverSettings: [settings.entry({ table: Float32Array.of(1) })] });
    const [hash, original] = [world.computeStateHash(), structuredClone(world.config.getSettings(settings))];
    for (const next of [() => world.tick(), () => world.captureCheckpoint()]) {
      change(world.config.getSettings(settings));
      expectError(next, 'read-only', 'mod/table');
    }
    world.config.solverSettings[0].data.table.fill(7);
    expect([world.computeStateHash(), world.config.getSettings(settings)]).toEqual([hash, original]);
    world.solvers.register('meddler', ({ config }) => change(config.getSettings(settings)));
    expectError(() => world.tick(), 'read-only', 'mod/table');
  });

  it('rewind with the world', () => {
    const world = createWorld({ solverSettings: [fire.entry(600)] });
    const checkpoint = world.captureCheckpoint();
    world.setConfig(world.config.with({ solverSettings: [fire.entry(700)] }));
    world.restoreCheckpoint(checkpoint);
    expect(world.config.getSettings(fire)).toBe(600);
  });
});
