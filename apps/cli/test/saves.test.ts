import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AtmosWorld } from '@orrery/api';
import { defineGame, defineMember, defineSystem, Stack, startRecording } from '@orrery/runtime';
import { builtInScenes } from '@orrery/scenes';
import { readSave, writeSave } from '@orrery/serialization/fs';
import { workspaceRoot } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { bin, createProject } from './orrery.js';

const plan = '####\n#..#\n####\n';
const game = `
  import { defineGame, defineSystem } from '@orrery/runtime';
  const { FLIP_AT, FAIL_AT, VERSION = 1 } = process.env;
  const count = defineSystem({ key: 'count', version: 1, state: { sum: 0 }, tick(state, { tickCount }) {
    state.sum += 2;
    if (tickCount + 1 === Number(FLIP_AT)) state.sum ^= 1;
    if (tickCount + 1 === Number(FAIL_AT)) throw new Error('boom');
  } });
  export default defineGame({ id: 'counting', version: Number(VERSION), create: () => ({ members: [count] }) });`;

/** Some GPU drivers print warnings of their own, so stderr is not compared. */
function resultOf({ status, stdout, stderr }) {
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function recordGas(quanta, wrap = (world) => world) {
  const world = new AtmosWorld({ config: { gases: [{ name: 'oxygen' }] } });
  const outermost = wrap(world);
  const recorder = startRecording(outermost);
  const room = world.createSimulation({ flat: true, chunkSize: { x: 4, y: 4 } });
  room.createChunk({ x: 0, y: 0 });
  for (let tick = 0; tick < 9; tick++) {
    if (tick === 6) room.addGas({ x: 1, y: 2 }, { gas: 'oxygen', moles: quanta / 2 ** 24 });
    outermost.tick();
  }
  return { recording: recorder.stop(), checkpoint: outermost.captureCheckpoint() };
}

// One of each family. The tests of scripts take every scene through a second process.
const recorded = ['station-breach', 'single-ignition', 'bridge-2d', 'sandbox', 'everything'].map((name) =>
  builtInScenes.find((scene) => scene.name === name),
);

it.each(recorded)('records $name, and verifies it in a new process', ({ name, options }) => {
  const { orrery } = createProject();
  const size = options.includes('device') && options.includes('size') ? '--size 24x16x6' : '';
  const { hash } = resultOf(orrery(`run ${name} --ticks 12 --seed 5 ${size} --record run.orrery --json`));
  expect(resultOf(orrery('verify run.orrery --json'))).toEqual({ ok: true, tick: 12, hash, hashes: 12 });
});

it('needs no level file to verify or describe a replay, but names the game that it needs', () => {
  const { json, orrery, folder } = createProject({ 'plan.txt': plan, 'game.mjs': game });
  const { hash } = json('run plan.txt --breach 0,1 --ticks 10 --hash-every 4 --game game.mjs --record a');
  writeFileSync(join(folder, 'plan.txt'), '');
  expect(json('verify a --game game.mjs')).toEqual({ ok: true, tick: 10, hash, hashes: 3 });
  expect(json('inspect a')).toMatchObject({
    format: 'replay',
    tick: 10,
    hash,
    scene: 'plan.txt',
    game: { id: 'counting', version: 1 },
    members: [{ name: 'atmos' }, { name: 'count', stateVersion: 1, rulesVersion: 1 }],
  });
  expect(orrery('inspect a --game game.mjs').stdout).toMatch(/^game +counting, version 1$/m);
  expect(orrery('verify a')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('the game "counting"'),
  });
  const patched = orrery('verify a --game game.mjs --json', { VERSION: '2' });
  expect([patched.status, JSON.parse(patched.stdout).code]).toEqual([1, 'other-rules']);
});

it("traces one bit that a game's code flipped", () => {
  const { json, orrery } = createProject({ 'plan.txt': plan, 'game.mjs': game });
  const run = 'run plan.txt --ticks 60 --game game.mjs --json --record';
  json(`${run} a`);
  resultOf(orrery(`${run} b`, { FLIP_AT: '37' }));
  const difference = { member: 'count', field: 'state.sum', left: 74, right: 75 };
  expect(json('diff a b --game game.mjs')).toEqual({
    same: false,
    tick: 37,
    comparedTick: 37,
    ...difference,
    differences: [difference],
  });
  expect(orrery('diff a b').stdout).toBe('first difference at tick 37:\ncount state.sum  74  75\n');
  expect(json('diff a a')).toEqual({ same: true });
  const { status, stdout, stderr } = orrery('verify b --game game.mjs --json');
  expect([status, JSON.parse(stdout).ok, stderr]).toEqual([
    1,
    false,
    expect.stringContaining('at tick 37 the hash'),
  ]);
});

it("verifies a program's own files, and traces one bit of an edit or of a checkpoint", async () => {
  const { json, folder } = createProject();
  const [left, right] = [recordGas(2 ** 24), recordGas(2 ** 24 + 1)];
  const flipped = structuredClone(left.checkpoint);
  flipped.blocks.find(({ key }) => key.endsWith('/gas')).fields.energy[5] += 1;
  const files = { a: left.recording, b: right.recording, end: left.checkpoint, flipped };
  for (const [name, contents] of Object.entries(files)) await writeSave(join(folder, name), contents);

  expect(json('verify a')).toEqual(json('verify end'));
  expect(json('diff a b').differences).toContainEqual({
    member: '',
    field: 'simulation/0/0,0,0/gas.amount/oxygen[9]',
    left: 2 ** 24,
    right: 2 ** 24 + 1,
  });
  expect([json('diff a b').tick, json('diff end a').same]).toEqual([6, true]);
  const { tick, field, left: before, right: after } = json('diff end flipped');
  expect([tick, field, after - before]).toEqual([9, 'simulation/0/0,0,0/gas.energy[5]', 1]);
});

it('builds a stack or a game around the engines of a file that run did not write', async () => {
  const { json, orrery, folder } = createProject({ 'game.mjs': game });
  const air = defineMember('air');
  const count = defineSystem({
    key: 'count',
    version: 1,
    state: { sum: 0 },
    tick(state) {
      state.sum += 2;
    },
  });
  const counting = defineGame({ id: 'counting', version: 1, create: () => ({ members: [count] }) });
  const wrappers = {
    engines: (world) => new Stack({ members: [air.use(world)] }),
    systems: (world) => new Stack({ members: [air.use(world), count] }),
    game: (world) => counting.start({ members: [air.use(world)] }),
  };
  for (const [name, wrap] of Object.entries(wrappers))
    await writeSave(join(folder, name), recordGas(2 ** 24, wrap).recording);
  expect([json('verify engines').ok, json('verify game --game game.mjs').ok]).toEqual([true, true]);
  expect(orrery('verify systems').stderr).toContain('needs the code of "count"');
});

it('creates each engine that needs no game from its committed checkpoint', () => {
  const { orrery } = createProject();
  for (const name of ['gas', 'fire', 'physics']) {
    const path = join(
      workspaceRoot,
      `tooling/integration/test/saving/fixtures/format-1/${name}.checkpoint.orrery`,
    );
    expect(resultOf(orrery(['verify', path, '--json']))).toMatchObject({ ok: true, tick: 6 });
  }
});

it('keeps the replay of a run that fails', async () => {
  const { json, orrery, folder } = createProject({ 'game.mjs': game });
  expect(orrery('run --game game.mjs --record a', { FAIL_AT: '4' }).stderr).toContain('boom');
  expect((await readSave(join(folder, 'a'))).info).toMatchObject({ tickCount: 3 });
  expect(json('verify a --game game.mjs').tick).toBe(3);
});

it('gives one clear line for bad files and paths', () => {
  const { json, orrery, folder } = createProject({ 'plan.txt': plan });
  json('run plan.txt --ticks 2 --record whole');
  writeFileSync(join(folder, 'cut'), readFileSync(join(folder, 'whole')).subarray(0, -20));
  const failures = {
    'verify plan.txt': 'plan.txt: this is not an Orrery save or replay.',
    'inspect cut': 'cut: the file is damaged: it is cut short. Use another copy.',
    'diff whole none': 'cannot read none: no such file or folder.',
    'run whole': 'whole is a save, not a level. Use orrery view, verify or inspect.',
    'run plan.txt --record no/where': 'cannot write no/where: no such file or folder.',
    'run plan.txt --record .': 'cannot write .: it is a folder.',
  };
  for (const [args, message] of Object.entries(failures))
    expect(orrery(args)).toMatchObject({ status: 1, stdout: '', stderr: `error: ${message}\n` });
  expect([orrery('diff whole').status, existsSync(join(folder, 'no'))]).toEqual([2, false]);
});

it('never records over the level that it runs', () => {
  const plan = '###\n#.#\n###\n';
  const { orrery, folder } = createProject({ 'a.txt': plan });
  const { status, stderr } = orrery('run a.txt --record ./a.txt');
  expect([status, readFileSync(join(folder, 'a.txt'), 'utf8')]).toEqual([1, plan]);
  expect(stderr).toContain('would overwrite ./a.txt');
});

it('reports an emptied save as a save, and in JSON if asked', () => {
  const { orrery } = createProject({ 'a.ORRERY': '' });
  expect(orrery('inspect a.ORRERY').stderr).toContain('the file is empty');
  const { status, stdout } = orrery('verify a.ORRERY --json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    tick: null,
    code: expect.stringMatching(/save|damaged/),
  });
});

it('keeps the replay of an interrupted run, and never draws over its level', async (test) => {
  test.skip(process.platform === 'win32', 'a process cannot send Ctrl+C there');
  const talker = game.replace(
    'state.sum += 2;',
    "state.sum += 2; if (tickCount === 3) console.error('running');",
  );
  const { folder, json, orrery } = createProject({ 'game.js': talker, 'plan.txt': plan });
  const args = 'run --game game.js --ticks 9000000000 --record a.orrery --hash-every 5000'.split(' ');
  const child = spawn(process.execPath, [bin, ...args], { cwd: folder });
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(1);
  expect(json('inspect a.orrery').tick).toBeGreaterThan(3);
  expect(orrery('run plan.txt --png ./plan.txt').stderr).toContain('--png would overwrite');
});
