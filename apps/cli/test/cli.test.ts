import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { externalData } from '@orrery/vitest';
import { decode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { createProject } from './orrery.js';

const plan = '#######\n#..D..#\n#..#..#\n#######\n';
const game = `
  import { defineGame, defineSystem } from '@orrery/runtime';
  import { atmosMember } from '@orrery/scenes';
  const pump = defineSystem({ key: 'pump', version: 1, state: {}, tick(_, { get }) {
    get(atmosMember).simulations[0].addGas({ x: 1, y: 1 }, { gas: 'oxygen', moles: 2 });
  } });
  export default defineGame({ id: 'pumps', version: 1, create: () => ({ members: [pump] }) });`;
const loneGame = (tick) => `
  import { defineGame, defineSystem } from '@orrery/runtime';
  export const game = defineGame({ id: 'lone', version: 1, create: ({ seed }) => ({
    members: [defineSystem({ key: 'count', version: 1, state: { seed }, tick(state) { ${tick} } })],
  }) });`;

describe('orrery run', () => {
  it('vents the room behind a wall of a real station, exactly', (test) => {
    const path = externalData(test, 'stations/saltern.txt');
    const { tick, hash, atmos } = createProject().json(['run', path, '--breach', '94,59', '--ticks', '6000']);
    expect([tick, hash, Math.round(atmos.initialMoles), atmos.awakeChunks]).toEqual([
      6000,
      expect.stringMatching(/^[0-9a-f]{16}$/),
      148_991,
      0,
    ]);
    expect(Math.abs(atmos.ventedMoles / 10_559 - 1)).toBeLessThan(0.0005);
    expect(BigInt(atmos.quanta.remaining) + BigInt(atmos.quanta.ledger)).toBe(BigInt(atmos.quanta.initial));
  });

  it('breaches walls and opens doors', () => {
    const { json } = createProject({ 'plan.txt': plan });
    const ventedShare = (flags) => {
      const { atmos } = json(`run plan.txt --ticks 200 ${flags}`);
      expect(atmos.moles + atmos.ventedMoles).toBe(atmos.initialMoles);
      return Number((atmos.ventedMoles / atmos.initialMoles).toFixed(3));
    };
    const flags = [
      '--open-doors',
      '--breach 0,1',
      '--breach 0,1,0 --open-doors',
      '--breach 0,1 --breach 6,2',
    ];
    expect(flags.map(ventedShare)).toEqual([0, 0.5, 1, 1]);
  });

  it('gives one digest for any chunks and sleep, and one hash for any workers', () => {
    const { json } = createProject();
    const flags = [
      '--workers 1',
      '--workers 2',
      '--chunk 8x8x1',
      '--chunk 13x7x1 --no-sleep',
      '--chunk 4x4x4',
    ];
    const results = flags.map((more) => json(`run station-breach --ticks 60 ${more}`));
    expect(new Set(results.map(({ atmos }) => atmos.digest)).size).toBe(1);
    expect([results[1].hash, results[1].atmos.workers]).toEqual([results[0].hash, 2]);
    expect(results[3].atmos.awakeChunks).toBe(results[3].atmos.chunks);
    expect(results[2].atmos.chunks).toBeGreaterThan(results[0].atmos.chunks);
  });

  it('passes the seed on', () => {
    const { json } = createProject();
    const hashes = [1, 1, 2].map((seed) => json(`run gas-fire --ticks 25 --seed ${seed}`).hash);
    expect([hashes[0] === hashes[1], hashes[0] === hashes[2]]).toEqual([true, false]);
  });

  it('draws the pressure, with a legend', () => {
    const { json, folder } = createProject({ 'plan.txt': plan });
    json('run plan.txt --breach 0,1 --ticks 200 --png map.png');
    const { width, height, data } = decode(readFileSync(join(folder, 'map.png')));
    const colorsAlong = (y) =>
      new Set(
        Array.from({ length: width }, (_, x) =>
          data.subarray(3 * (x + y * width), 3 * (x + y * width + 1)).join(),
        ),
      );
    const [vacuum, air, wall] = ['68,1,84', '253,231,37', '170,174,184'];
    expect([...colorsAlong(132)]).toEqual(expect.arrayContaining([vacuum, air, wall]));
    const rows = Array.from({ length: height }, (_, y) => [...colorsAlong(y)]);
    expect(new Set(rows.flat()).size).toBeGreaterThan(100);
  });

  it('shows progress on stderr when watched, and a map and a summary on stdout', () => {
    const { orrery } = createProject();
    const plain = orrery('run station-breach --watch --ticks 40');
    expect(plain.stderr).toMatch(/█+░+ tick 20 of 40/);
    expect(plain.stdout).toMatch(/#@@@@#.*101 kPa.*vented +[\d,.]+ mol.*balances exactly/s);
    expect(plain.stdout).not.toContain('\x1b');
    expect(orrery('run station-breach --watch --ticks 4', { FORCE_COLOR: '3' }).stdout).toContain(
      '\x1b[38;2;253;231;37m',
    );
  });

  it("runs a game's code after a level's, or by itself", () => {
    const { json } = createProject({
      'plan.txt': plan,
      'my game.mjs': game,
      'lone.mjs': loneGame('state.seed++;'),
    });
    const { atmos } = json(['run', 'plan.txt', '--ticks', '10', '--game', 'my game.mjs']);
    expect(atmos.moles - atmos.initialMoles).toBe(20);
    expect(json('run --game lone.mjs --ticks 5')).toEqual(json('run lone --game lone.mjs --ticks 5'));
    expect(json('scenes --game lone.mjs').scenes.at(-1).name).toBe('lone');
  });
});

it('orrery scenes lists the scenes', () => {
  const { json, orrery } = createProject();
  expect(json('scenes').scenes[0]).toMatchObject({
    name: 'station-breach',
    description: expect.stringContaining('meteor'),
  });
  expect(orrery('scenes').stdout).toMatch(/^docking +An airless/m);
});

it('orrery inspect counts tiles, whatever the file is called', () => {
  const { json } = createProject({ 'Pläne 1.TXT': `\uFEFF${plan.replaceAll('\n', '\r\n')}` });
  expect(json(['inspect', 'Pläne 1.TXT'])).toMatchObject({ size: [7, 4, 1], floor: 8, wall: 19, door: 1 });
});

it.each([
  [1, 'run nowhere', 'The scenes are station-breach'],
  [1, 'run nowhere.txt', 'cannot read nowhere.txt: no such file'],
  [1, 'inspect .', 'it is a folder'],
  [1, 'inspect bad.txt', 'bad.txt: line 2, column 2 has "x"'],
  [1, 'run plan.txt --breach 1,1', '1,1 is floor'],
  [1, 'run plan.txt --chunk 9999x1x1', '9999x1x1'],
  [1, 'run plan.txt --png missing/map.png', 'cannot write missing/map.png'],
  [1, 'run plan.txt --game plan.txt', 'cannot load plan.txt'],
  [1, 'run plan.txt --game empty.mjs', 'exports 0 games'],
  [1, 'run --game throws.mjs', 'throws.mjs:4'],
  [1, 'run --game throws.mjs --open-doors', '--open-doors does not apply to lone'],
  [2, 'run', 'name a scene'],
  [2, 'run plan.txt --ticks 1.5', 'whole number'],
  [2, 'run plan.txt --breach 1', 'x,y'],
  [2, 'run plan.txt --chunk 0x4x1', 'WxHxD'],
  [2, 'run plan.txt --fast', 'unknown option'],
  [2, 'fly', 'unknown command'],
])('exits %i with one message for: orrery %s', (code, args, message) => {
  const files = {
    'plan.txt': plan,
    'bad.txt': '##\n#x',
    'empty.mjs': '',
    'throws.mjs': loneGame('state.no.such();'),
  };
  const { status, stdout, stderr } = createProject(files).orrery(args);
  expect({ status, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    status: code,
    stdout: '',
    lines: [expect.stringContaining(message)],
  });
});
