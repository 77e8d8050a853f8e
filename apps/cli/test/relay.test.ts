import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createProject } from './orrery.js';

const bin = fileURLToPath(new URL('../dist/bin.js', import.meta.url));

const files = {
  'game.js': `
    import { defineAction, defineServerState } from '@orrery/lockstep';
    import { defineGame, defineSystem } from '@orrery/runtime';
    export const tally = defineSystem({ key: 'tally', version: 1, state: { count: 0 }, tick() {} });
    export const add = defineAction({
      key: 'add',
      apply(_, { stateOf }) {
        stateOf(tally).count += Number(process.env.STEP ?? 1);
      },
    });
    export const motto = defineServerState('motto');
    export function onRoomOpen(room, name) {
      room.publish(motto, 'welcome to ' + name);
      room.onTick((tick) => {
        if (tick === 1) throw new Error('a bug in a listener');
      });
    }
    export default defineGame({ id: 'tally', version: 1, commands: [add], create: () => ({ members: [tally] }) });
  `,
  'guest.js': `
    import { createColyseusTransport } from '@orrery/colyseus';
    import { LockstepClient } from '@orrery/lockstep';
    import game, { add, motto, tally } from './game.js';
    const client = new LockstepClient({ game, mode: 'wait', transport: createColyseusTransport(process.argv[2]) });
    client.onStatus((status) => status === 'playing' && client.send(add));
    for (const count of [1, 2]) {
      while (!client.error && client.simulation.stateOf(tally).count < count) {
        await new Promise((resolve) => setTimeout(resolve, 10));
        client.update(0.01);
      }
      console.log(client.error?.code ?? client.joinedTickCount, client.getServerState(motto).value.length);
    }
    client.dispose();
  `,
  'player.js': `
    import { LockstepClient } from '@orrery/lockstep';
    import { createNodeWebSocketTransport } from '@orrery/lockstep/node';
    import game, { add, motto, tally } from './game.js';
    const [url, token] = process.argv.slice(2);
    const client = new LockstepClient({ game, token, mode: 'wait', transport: createNodeWebSocketTransport(url) });
    client.send(add);
    while (!client.error && (client.confirmedTickCount < 30 || client.simulation.stateOf(tally).count !== 1)) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      client.update(0.01);
    }
    console.log(client.error?.code ?? client.getServerState(motto)?.value ?? 'played');
    client.dispose();
  `,
};

function start(folder, args, env) {
  const child = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, ...env } });
  onTestFinished(() => child.kill());
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

async function startRelay(folder, flags, env, command = 'relay') {
  const relay = start(folder, [bin, command, '--port', '0', '--json', ...flags], env);
  await vi.waitUntil(() => relay.output.stdout.includes('\n'), { timeout: 120_000 });
  return { ...relay, ...JSON.parse(relay.output.stdout) };
}

const play = async (folder, args, env) =>
  (await start(folder, ['player.js', ...args], env).ended).stdout.trim();

it('with a game it is the authority, logs a desync, and writes a replay that verifies', async () => {
  const { folder, json } = createProject(files);
  const relay = await startRelay(folder, ['--game', 'game.js', '--record', 'replays', '--hash-every', '1']);
  expect(relay).toMatchObject({ game: 'tally', url: expect.stringMatching(/^ws:\/\/127\.0\.0\.1:\d+$/) });
  expect(await play(folder, [`${relay.url}/deck`], { STEP: '3' })).toBe('welcome to deck');
  relay.child.kill('SIGTERM');
  const { status, stderr } = await relay.ended;
  expect(status).toBe(0);
  expect(stderr).toContain('deck: player 0 joins\n');
  expect(stderr).toContain('Error: a bug in a listener\n    at ');
  expect(stderr).toMatch(
    /deck: player 0 differed at tick \d+: tally state.count was 3, not 1; resynchronised/,
  );
  const [replay] = readdirSync(join(folder, 'replays'));
  const verdict = json(['verify', join('replays', replay), '--game', 'game.js']);
  expect([verdict.ok, verdict.hashes >= 30]).toEqual([true, true]);
});

it('without a game it only orders, and a secret makes rooms need their tokens', async () => {
  const { folder, orrery } = createProject(files);
  const env = { ORRERY_RELAY_SECRET: 'hush' };
  const relay = await startRelay(folder, [], env);
  const token = orrery('relay --print-token deck', env).stdout.trim();
  const results = ['deck', 'other'].map((room) => play(folder, [`${relay.url}/${room}`, token]));
  expect(await Promise.all(results)).toEqual(['played', 'wrong-token']);
  expect(orrery(`relay --port ${new URL(relay.url).port}`)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /^error: cannot listen on 127.0.0.1:\d+: the port is in use. Choose another.\n$/,
    ),
  });
});

it('serve keeps a match in a folder, where the next process finds it after a kill', async () => {
  const { folder } = createProject(files);
  const flags = ['--game', 'game.js', '--store', 'matches', '--flush-ms', '100', '--lease-ms', '500'];
  const first = await startRelay(folder, flags, {}, 'serve');
  const guest = start(folder, ['guest.js', first.url]);
  await vi.waitUntil(() => guest.output.stdout !== '', { timeout: 120_000 });
  first.child.kill('SIGKILL');
  await first.ended;
  const second = await startRelay(folder, [...flags, '--port', new URL(first.url).port], {}, 'serve');
  expect((await guest.ended).stdout).toBe('0 43\n0 43\n');
  second.child.kill('SIGTERM');
  expect(await second.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('resumed at tick') });
});

it.each([
  ['relay --record replays', 2, '--record needs --game'],
  ['relay --port 0 --origin example.com', 1, 'origins must be a list such as'],
  ['relay --print-token deck', 1, 'set ORRERY_RELAY_SECRET'],
  ['serve', 2, 'serve needs --game'],
])('%s is refused', (flags, status, message) => {
  expect(createProject().orrery(flags)).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
});
