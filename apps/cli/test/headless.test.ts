import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { builtInScenes } from '@orrery/scenes';
import { expect, it, onTestFinished } from 'vitest';
import { bin, createProject } from './orrery.js';

const toScript = (...requests) => requests.map((each) => (each.op ? JSON.stringify(each) : each)).join('\n');
const repliesIn = (output) =>
  output
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const plan = '####\n#..#\n####\n';

it('answers each line of standard input, and goes on after bad ones', () => {
  const input = toScript(
    '# a comment',
    { id: 1, op: 'hello' },
    '{ "op": ',
    '[1]',
    { id: 'a', op: 'tick', protocolVersion: 9 },
    'x'.repeat(2 ** 24 + 1),
    { id: 2, op: 'openFile', name: 'plan.txt', bytes: btoa(plan) },
    { op: 'addProbe', name: 'p', quantity: 'totalMoles' },
    { op: 'readProbes', toTick: 1 },
    { op: 'getLog' },
    { id: 3, op: 'openFile', name: 'plan.txt', bytes: plan },
    { op: 'exit' },
    { op: 'status' },
  );
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, 'headless'], {
    input,
    encoding: 'utf8',
  });
  const replies = repliesIn(stdout);
  expect(replies.map(({ id, ok, error }) => [id, ok || error.line])).toEqual([
    [1, true],
    [null, 3],
    [null, 4],
    ['a', 5],
    [null, 6],
    [2, true],
    [null, true],
    [null, true],
    [null, true],
    [3, 11],
    [null, true],
  ]);
  expect(replies[9].error.message).toContain('must be base64');
  expect(replies[0].result.operations).toContain('renderSlice');
  expect(replies[7].result.probes[0].values).toEqual([expect.closeTo(83.1, 1), 'NaN']);
  expect(replies[8].result.entries[0].message).toContain('Opened plan.txt');
  expect([status, stderr]).toEqual([1, expect.stringContaining('info: Opened plan.txt')]);
});

const script = toScript(
  { op: 'openFile', path: 'Kajüte.TXT', breaches: [{ x: 0, y: 1 }] },
  '',
  { op: 'tick', count: 5, csv: { path: 'Maß.csv', probes: [{ name: 'Küche', quantity: 'totalMoles' }] } },
  { op: 'renderSlice', path: 'slice.png' },
  { op: 'observe' },
);
it.each([
  ['a byte-order mark and CRLF', `\uFEFF${script.replaceAll('\n', '\r\n')}\r\n`],
  ['CR', script.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\uFEFF${script.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF# \u0A0D\n${script}`, 'utf16le').swap16()],
])('runs a script saved with %s', (_, contents) => {
  const { folder, orrery, json } = createProject({ 'Kajüte.TXT': plan, 'ÜBUNG.JSONL': contents });
  const { status, stdout, stderr } = orrery('headless ÜBUNG.JSONL --quiet');
  expect([status, stderr]).toEqual([0, '']);
  expect(repliesIn(stdout)[3].result.hash).toBe(json('run Kajüte.TXT --breach 0,1 --ticks 5').hash);
  expect(readFileSync(join(folder, 'Maß.csv'), 'utf8')).toMatch(
    /^\uFEFFtick,time \(s\),Küche \(mol\)\r\n0,0,83\./,
  );
  expect(readFileSync(join(folder, 'slice.png'), 'latin1')).toMatch(/^\x89PNG/);
});

it('refuses a line in another encoding or beyond the limits, and goes on', () => {
  const lines = ['{"op":"Kajüte"}', '['.repeat(1e6), `[${'0,'.repeat(3e6)}0]`, '{"op":"status"}'];
  const { orrery } = createProject({ 'a.jsonl': Buffer.from(lines.join('\n'), 'latin1') });
  expect(repliesIn(orrery('headless a.jsonl').stdout)).toMatchObject([
    { error: { code: 'bad-request', line: 1, message: expect.stringContaining('Save it as UTF-8') } },
    { error: { code: 'limit-exceeded', message: expect.stringContaining('256 levels deep') } },
    { error: { code: 'limit-exceeded', message: expect.stringContaining('2097152 values') } },
    { ok: true },
  ]);
});

it('stops at the first failure with --bail, and names a missing script', () => {
  const { orrery } = createProject({ 'a.jsonl': toScript({ op: 'tick' }, { op: 'hello' }) });
  expect(repliesIn(orrery('headless a.jsonl --bail').stdout)).toMatchObject([
    { error: { code: 'no-project' } },
  ]);
  expect(orrery('headless b.jsonl')).toMatchObject({
    status: 1,
    stderr: 'error: cannot read b.jsonl: no such file or folder.\n',
  });
});

it('runs, records and inspects a scene file', () => {
  const hole = { tick: 2, op: 'setVoxelClassification', position: { x: 0, y: 1 }, classification: 'open' };
  const members = [
    { kind: 'atmos', level: { file: 'plan.txt' } },
    { kind: 'physics', level: { file: 'plan.txt' } },
  ];
  const { folder, json } = createProject({
    'plan.txt': plan,
    'a.json': JSON.stringify({ ticks: 30, members, schedule: [hole] }),
  });
  const { tick, hash, atmos, physics } = json('run a.json --record a.orrery');
  expect([tick, atmos.ventedMoles > 0, physics.colliders]).toEqual([30, true, 1]);
  expect(json('inspect a.json')).toMatchObject({ format: 'scene', ticks: 30 });
  for (const name of ['plan.txt', 'a.json']) rmSync(join(folder, name));
  expect(json('verify a.orrery')).toMatchObject({ ok: true, hash });
});

it('serves one project to the clients of a socket that only its user can reach', async (test) => {
  test.skip(process.platform === 'win32', 'Windows has named pipes instead');
  const folder = mkdtempSync(join(tmpdir(), 'orrery-'));
  const path = join(folder, 'bench.sock');
  const start = async () => {
    const child = spawn(process.execPath, [bin, 'headless', '--socket', path]);
    onTestFinished(() => void child.kill());
    return [child, String(await once(child.stderr, 'data'))];
  };
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const ask = async (...requests) => repliesIn(await text(connect(path).end(toScript(...requests))));

  const [killed] = await start();
  expect((await start())[1]).toContain('is in use');
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  const [server] = await start();
  const exit = once(server, 'exit');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await ask({ op: 'openScene', scene: 'docking' }, 'nonsense', { op: 'tick', count: 3 });
  const [status, log] = await ask({ op: 'status' }, { op: 'getLog' }, { op: 'exit' });
  expect([status.result.project.tick, log.result.entries.length]).toEqual([3, 1]);
  expect([(await exit)[0], existsSync(path)]).toEqual([0, false]);
});

/** One edit for each kind of engine. */
const edits = {
  atmos: { op: 'addContainer', volume: 1 },
  physics: { op: 'addBody', shape: { type: 'sphere', radius: 0.5 }, position: { x: 0, y: 9, z: 0 } },
  fire: { op: 'douse', min: { x: 0, y: 0 }, max: { x: 5, y: 5 } },
  ecs: { op: 'addEntity' },
  sand: { op: 'fillSandCircle', x: 40, y: 20, radius: 4, material: 'water' },
};

it('records every built-in scene with edits in mid-run, for another process to verify', async () => {
  const record = builtInScenes.flatMap(({ name, options }) => [
    { op: 'openScene', scene: name, size: options.includes('size') ? { x: 24, y: 16, z: 6 } : undefined },
    { op: 'tick', count: 3 },
    ...Object.values(edits),
    { op: 'tick', count: 3 },
    { op: 'saveReplay', path: `${name}.orrery` },
    { id: name, op: 'observe' },
  ]);
  const verify = builtInScenes.flatMap(({ name }) => [
    { op: 'openFile', path: `${name}.orrery` },
    { op: 'stepForward', count: 6 },
    { id: `${name} commands`, op: 'timelineInfo' },
    { id: name, op: 'observe' },
  ]);
  const { orrery } = createProject({
    'record.jsonl': toScript(...record),
    'verify.jsonl': toScript(...verify),
  });
  const [first, second] = ['record', 'verify'].map((name) =>
    repliesIn(orrery(`headless ${name}.jsonl`).stdout),
  );
  expect([...first, ...second].filter(({ error }) => error && error.code !== 'unknown-member')).toEqual([]);
  for (const { name } of builtInScenes) {
    const resultOf = (replies, id) => replies.find((reply) => reply.id === id).result;
    expect(resultOf(second, `${name} commands`).head.sequence, name).toBeGreaterThan(0);
    expect(resultOf(second, name), name).toEqual(resultOf(first, name));
  }
}, 240_000);
