import { formatHash, Hasher } from '@orrery/maths';
import type { Checkpoint, Data, Simulation } from '@orrery/runtime';
import {
  coreOf,
  hashData,
  isSameData,
  optionsOf,
  requireInteger,
  show,
  WorldLock,
  wrongValue,
} from '@orrery/runtime/engine';
import type { PlayerCommand, Role, SharedGame } from '../definitions.js';

/** Everything that two peers must share, as far as it can be seen without running them. */
export interface Rules {
  readonly tickRate: number;
  /** The players' commands. Messages name them by their place here. */
  readonly commands: readonly (readonly [key: string, role: Role])[];
  readonly versions: readonly (readonly [part: string, version: string])[];
}

/** What a match's world is built from. */
export interface Setup {
  readonly seed: number;
  readonly gameOptions?: Data | undefined;
}

export function isSameSetup(a: Setup, b: Setup): boolean {
  return a.seed === b.seed && isSameData(a.gameOptions, b.gameOptions);
}

/** A game that has been started. */
export interface Started<World extends Simulation = Simulation> {
  readonly simulation: World;
  readonly lock: WorldLock;
  readonly setup: Setup;
  readonly initial: Checkpoint;
  readonly commands: readonly PlayerCommand[];
  readonly rules: Rules;
}

/** Short whatever its size, and the same only for the same value. */
function describeOption(value: unknown): string {
  const isShort = typeof value === 'string' ? value.length <= 80 : typeof value !== 'object';
  return isShort ? show(value) : `data with the hash ${formatHash(hashData(new Hasher(), value).digest())}`;
}

function* versionsIn(own: Checkpoint, path: string): Generator<[string, string]> {
  const { info, members } = own;
  yield [
    path ? `member ${show(path)}` : 'the simulation',
    `${info.kind} with rules ${info.rulesVersion} and state ${info.stateVersion} at ${info.tickRate} Hz`,
  ];
  const options = optionsOf(own) ?? {};
  for (const name of Object.keys(options).sort())
    yield [`the option ${name} of system ${show(path)}`, describeOption(options[name])];
  for (const { name, checkpoint } of members) yield* versionsIn(checkpoint, path ? `${path}:${name}` : name);
}

export function startGame<World extends Simulation>(
  operation: string,
  game: SharedGame<World>,
  setup: Setup,
): Started<World> {
  if (typeof game?.start !== 'function' || typeof game.id !== 'string') {
    throw wrongValue(operation, 'game', 'the result of defineGame', game);
  }
  const simulation = game.start({
    seed: requireInteger(operation, 'seed', setup.seed),
    options: setup.gameOptions,
  });
  const lock = new WorldLock(
    'this world is kept in step with other machines, which would miss the change. Make it in a command: send an action or input from a client, or call room.apply.',
  );
  const core = coreOf(simulation);
  if (core) core.scope.lock = lock;
  const initial = simulation.captureCheckpoint();
  const commands = (game.commands ?? []).filter((command): command is PlayerCommand => 'role' in command);
  const rules: Rules = {
    tickRate: simulation.info.tickRate,
    commands: commands.map(({ key, role }) => [key, role]),
    versions: [['the game', `${show(game.id)} version ${game.version}`], ...versionsIn(initial, '')],
  };
  return { simulation, lock, setup, initial, commands, rules };
}

export function disposeGame({ simulation, lock }: Started): void {
  lock.run(() => (simulation as { dispose?(): void }).dispose?.());
}

function factsOf({ tickRate, commands, versions }: Rules): Map<string, string> {
  return new Map([
    ...versions,
    ['the order of members', versions.map(([part]) => part).join(', ')],
    ['the tick rate', String(tickRate)],
    [
      'the list of player commands',
      commands.map(([key, role]) => `${role} ${show(key)}`).join(', ') || 'empty',
    ],
  ]);
}

/** The first thing in which a client's rules differ from the room's. */
export function findMismatch(
  room: Rules,
  client: Rules,
  names: readonly [string, string] = ['the room', 'this client'],
): string | undefined {
  const [own, other] = [factsOf(room), factsOf(client)];
  const parts = [...room.versions, ...client.versions].map(([part]) => part);
  const part = [...parts, ...own.keys()].find((each) => own.get(each) !== other.get(each));
  if (part === undefined) return undefined;
  return `${part} is ${own.get(part) ?? 'absent'} in ${names[0]}, but ${other.get(part) ?? 'absent'} in ${names[1]}`;
}
