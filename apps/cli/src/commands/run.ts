import { writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { AtmosWorld } from '@orrery/api';
import type { FireSimulator } from '@orrery/fire-core';
import { formatHash, type Int3 } from '@orrery/maths';
import type { Game, Stack } from '@orrery/runtime';
import type { SandWorld } from '@orrery/sand';
import { type Scene, type SceneOptions, startScene } from '@orrery/scenes';
import { drawFigure, sceneOfGame } from '@orrery/workbench/internal';
import { type Command, Option } from 'commander';
import { reportBodies } from '../bodies.js';
import { fileError, InputError } from '../failure.js';
import { type Gpu, openGpu } from '../fire/gpu.js';
import { reportFire } from '../fire/report.js';
import { addCommonFlags, addMapping, addPoint, type CommonFlags, parseSize, wholeNumber } from '../flags.js';
import { reportGas } from '../gas/report.js';
import { type LoadedScene, loadGame, loadScene } from '../load.js';
import { formatNumber, formatTable, plain, printResult } from '../output.js';
import { requireOutput } from '../output-files.js';
import type { EngineReport, Terminal } from '../report.js';
import { reportSand } from '../sand/report.js';
import { recordRun } from '../saves/record.js';
import { describeTerminal, ProgressDisplay } from '../terminal.js';

interface RunFlags extends CommonFlags {
  readonly ticks?: number;
  readonly seed?: number;
  readonly workers?: number;
  readonly png?: string;
  readonly record?: string;
  readonly hashEvery: number;
  readonly checkpointMib: number;
  readonly layer?: number;
  readonly watch?: boolean;
  readonly breach?: Int3[];
  readonly openDoors?: boolean;
  readonly chunk?: Int3;
  readonly size?: Int3;
  readonly sleep: boolean;
  readonly simulation?: 'gas' | 'fire' | 'physics';
  readonly map?: Record<string, string>;
  readonly ignite?: Int3[];
  readonly frame?: number;
}

function sceneOptionsOf(scene: Scene, flags: RunFlags): SceneOptions {
  const given: [keyof SceneOptions, flag: string, unknown][] = [
    // Threads never change a result, so a scene that cannot use them may ignore the flag.
    ['workers', '--workers', scene.options.includes('workers') ? flags.workers : undefined],
    ['sleep', '--no-sleep', flags.sleep ? undefined : false],
    ['chunkSize', '--chunk', flags.chunk],
    ['breaches', '--breach', flags.breach],
    ['openDoors', '--open-doors', flags.openDoors],
    ['size', '--size', flags.size],
  ];
  for (const [option, flag, value] of given) {
    if (value !== undefined && !scene.options.includes(option))
      throw new InputError(`${flag} does not apply to ${scene.name}.`);
  }
  return Object.fromEntries([['seed', flags.seed], ...given.map(([option, , value]) => [option, value])]);
}

function reportsOn(stack: Stack, flags: RunFlags, gpu: Gpu | undefined): EngineReport[] {
  const find = (kind: string) =>
    stack.engines.find(({ simulation }) => simulation.info.kind === kind)?.simulation;
  const [gas, fire, sand, physics] = [find('atmos'), find('fire'), find('sand'), find('physics')];
  return [
    gas && reportGas(gas as AtmosWorld, flags.layer),
    fire && reportFire(fire as FireSimulator, flags.layer, gpu),
    sand && reportSand(sand as SandWorld, flags.png !== undefined || flags.watch === true),
    physics && reportBodies(physics),
  ].filter((report) => report !== undefined);
}

/** Milliseconds between the turns in which a signal can be heard. */
const TURN = 100;

/** Returns the milliseconds spent in ticks. Ctrl+C ends the run early, so that its results are still written. */
async function simulate(stack: Stack, ticks: number, display: ProgressDisplay): Promise<number> {
  let milliseconds = 0;
  let nextTurn = TURN;
  let isInterrupted = false;
  const interrupt = (): void => {
    isInterrupted = true;
    process.exitCode = 1;
  };
  process.once('SIGINT', interrupt);
  try {
    await display.show(0);
    for (let tick = 1; tick <= ticks && !isInterrupted; tick++) {
      const start = performance.now();
      await stack.whenReady?.();
      stack.tick();
      milliseconds += performance.now() - start;
      await display.show(tick);
      if (milliseconds < nextTurn) continue;
      nextTurn = milliseconds + TURN;
      await setImmediate();
    }
  } finally {
    process.off('SIGINT', interrupt);
    display.finish();
  }
  if (isInterrupted) console.error(`Interrupted at tick ${stack.tickCount} of ${ticks}.`);
  return milliseconds;
}

/** Fails before the run rather than after it, and returns the function that saves. */
async function preparePicture(
  path: string,
  { scene, origin }: LoadedScene,
  reports: EngineReport[],
): Promise<() => Promise<void>> {
  const artist = reports.find((report) => report.toPng ?? report.toFigure);
  if (!artist) throw new InputError(`--png has nothing to draw in ${scene.name}.`);
  const fail = (error: unknown): never => {
    throw fileError('write', path, error);
  };
  await requireOutput('--png', path, origin);
  return () => writeFile(path, artist.toPng?.() ?? drawFigure(artist.toFigure!())).catch(fail);
}

async function runScene(
  { scene, origin }: LoadedScene,
  game: Game | undefined,
  flags: RunFlags,
): Promise<void> {
  const options = sceneOptionsOf(scene, flags);
  const gpu = scene.options.includes('device') ? await openGpu() : undefined;
  const stack = startScene(scene, { ...options, device: gpu?.device, game });
  try {
    const reports = reportsOn(stack, flags, gpu);
    const savePicture =
      flags.png === undefined ? undefined : await preparePicture(flags.png, { scene, origin }, reports);
    const draw = (terminal: Terminal): string =>
      reports.flatMap((report) => report.drawText?.(terminal) ?? []).join('\n');
    const ticks = flags.ticks ?? scene.ticks;
    if (flags.watch) console.error(`${plain(`${scene.name}: ${scene.description}`)}\n`);
    const display = new ProgressDisplay(ticks, stack.info.tickRate, flags.watch ? draw : undefined);

    const saveReplay =
      flags.record === undefined
        ? undefined
        : await recordRun(stack, flags.record, { ...origin, options }, flags);
    // A run that fails is the one most worth replaying.
    const milliseconds = await simulate(stack, ticks, display).finally(saveReplay);
    await savePicture?.();

    const hash = formatHash(stack.computeStateHash());
    const result = { scene: scene.name, tick: stack.tickCount, hash };
    printResult(flags.json, Object.assign(result, ...reports.map((report) => report.toJson())), () => {
      const simulated = formatNumber(stack.tickCount / stack.info.tickRate, 1);
      const summary = formatTable([
        ['scene', plain(scene.name)],
        [
          'ticks',
          `${formatNumber(stack.tickCount)} (${simulated} s, computed in ${formatNumber(milliseconds / 1000, 2)} s)`,
        ],
        ...reports.flatMap((report) => report.toRows()),
        ['state hash', hash],
      ]);
      return [flags.watch ? draw(describeTerminal(process.stdout)) : '', summary]
        .filter(Boolean)
        .join('\n\n');
    });
  } finally {
    stack.dispose();
  }
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('simulate a built-in scene, a scene file, a level or a game')
    .argument('[scene]', 'a name from "orrery scenes", a scene file or a level; a game can run without one')
    .option('--ticks <n>', "how many ticks to run (default: the scene's own length)", wholeNumber(0))
    .option(
      '--seed <n>',
      "the seed of whatever is random (default: the scene's own, or 0)",
      wholeNumber(Number.MIN_SAFE_INTEGER),
    )
    .option('--workers <n>', 'threads to use; results never depend on it (default: 1)', wholeNumber(1, 64))
    .option('--watch', 'show the world in the terminal as it runs')
    .option('--record <file>', 'write a replay')
    .option('--hash-every <n>', "ticks between the replay's hashes; more records faster", wholeNumber(1), 1)
    .option(
      '--checkpoint-mib <n>',
      "MiB for the replay's checkpoints besides its first and last",
      wholeNumber(0, 32),
      4,
    )
    .option('--png <file>', 'draw the final state')
    .option(
      '--layer <z>',
      'the layer to draw (default: the one with the most room for gas, and fire from above)',
      wholeNumber(Number.MIN_SAFE_INTEGER),
    )
    .option('--breach <x,y[,z]>', 'remove that wall; may be repeated', addPoint)
    .option('--open-doors', 'start with every door open')
    .option('--chunk <WxHxD>', 'the size of gas chunks (default: 16x16x1)', parseSize)
    .option('--size <WxHxD>', "the size of a fire scene's grid (default: its own)", parseSize)
    .addOption(
      new Option('--simulation <kind>', 'what a level becomes (default: gas)').choices([
        'gas',
        'fire',
        'physics',
      ]),
    )
    .option('--map <name=role>', 'what a part of a level becomes; may be repeated', addMapping)
    .option('--ignite <x,y[,z]>', "where a level's fire starts; may be repeated", addPoint)
    .option('--frame <n>', 'the animation frame of a MagicaVoxel file (default: 0)', wholeNumber(0))
    .option('--no-sleep', 'keep everything awake');
  addCommonFlags(command).action(async (name: string | undefined, flags: RunFlags) => {
    const game = await loadGame(flags.game);
    if (game && (name ?? game.id) === game.id)
      return runScene({ scene: sceneOfGame(game), origin: { scene: game.id } }, game, flags);
    if (name === undefined) return command.error('error: name a scene or a level file, or give --game.');
    const { simulation, map: mapping, ignite, frame } = flags;
    return runScene(loadScene(name, { simulation, mapping, ignite, frame }), game, flags);
  });
}
