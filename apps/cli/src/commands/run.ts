import { writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { formatHash } from '@orrery/maths';
import type { Stack } from '@orrery/runtime';
import {
  type EngineReport,
  formatNumber,
  plain,
  type Scene,
  type SceneOptions,
  type Terminal,
} from '@orrery/toolkit';
import { startScene } from '@orrery/toolkit/host';
import { drawFigure, type Means, type OpenedScene, type Origin, originFor } from '@orrery/workbench/internal';
import { type Command, Option } from 'commander';
import { fileError, InputError } from '../failure.js';
import { addCommonFlags, addMapping, addOptions, type CommonFlags, wholeNumber } from '../flags.js';
import { loadMeans, loadScene } from '../load.js';
import { formatTable, printResult } from '../output.js';
import { requireOutput } from '../output-files.js';
import { reportsOn } from '../reports.js';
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
  readonly sleep: boolean;
  readonly simulation?: string;
  readonly map?: Record<string, string>;
  readonly frame?: number;
}

function sceneOptionsOf({ tools }: Means, scene: Scene, flags: RunFlags, ofPlugins: object): SceneOptions {
  const given = { sleep: flags.sleep ? undefined : false, ...ofPlugins };
  for (const [option, value] of Object.entries(given)) {
    const [flag] = tools.sceneOptions[option]?.flag.split(' ') ?? ['--no-sleep'];
    if (value !== undefined && !scene.options.includes(option as never))
      throw new InputError(`${flag} does not apply to ${scene.name}.`);
  }
  // Threads never change a result, so a scene that cannot use them may ignore the flag.
  return {
    ...given,
    seed: flags.seed,
    workers: scene.options.includes('workers') ? flags.workers : undefined,
  };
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
  origin: Origin,
  reports: EngineReport[],
): Promise<() => Promise<void>> {
  const artist = reports.find((report) => report.toPng ?? report.toFigure);
  if (!artist) throw new InputError(`--png has nothing to draw in ${origin.scene}.`);
  const fail = (error: unknown): never => {
    throw fileError('write', path, error);
  };
  await requireOutput('--png', path, origin);
  return () => writeFile(path, artist.toPng?.() ?? drawFigure(artist.toFigure!())).catch(fail);
}

async function runScene(
  means: Means,
  opened: OpenedScene,
  options: SceneOptions,
  flags: RunFlags,
): Promise<void> {
  const { scene } = opened;
  const origin = originFor(opened, options, means);
  const resources = await means.supply(scene.options);
  const stack = startScene(scene, { ...options, ...resources, game: means.game });
  try {
    const isDrawn = flags.png !== undefined || flags.watch === true;
    const reports = reportsOn(stack, means.tools, { layer: flags.layer, isDrawn, resources });
    const savePicture =
      flags.png === undefined ? undefined : await preparePicture(flags.png, origin, reports);
    const draw = (terminal: Terminal): string =>
      reports.flatMap((report) => report.drawText?.(terminal) ?? []).join('\n');
    const ticks = flags.ticks ?? scene.ticks;
    if (flags.watch) console.error(`${plain(`${scene.name}: ${scene.description}`)}\n`);
    const display = new ProgressDisplay(ticks, stack.info.tickRate, flags.watch ? draw : undefined);

    const saveReplay =
      flags.record === undefined ? undefined : await recordRun(stack, flags.record, origin, ticks, flags);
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

export async function addRunCommand(program: Command): Promise<void> {
  const means = await loadMeans();
  const levelKinds = Object.keys(means.tools.levels);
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
      'the layer to draw (default: whatever shows the most)',
      wholeNumber(Number.MIN_SAFE_INTEGER),
    )
    .option('--no-sleep', 'keep everything awake')
    .addOption(
      new Option('--simulation <kind>', `what a level becomes (default: ${levelKinds[0]})`).choices(
        levelKinds,
      ),
    )
    .option('--map <name=role>', 'what a part of a level becomes; may be repeated', addMapping)
    .option('--frame <n>', 'the animation frame of a MagicaVoxel file (default: 0)', wholeNumber(0));
  const readLevelOptions = addOptions(command, means.tools.levelOptions);
  const readSceneOptions = addOptions(command, means.tools.sceneOptions);
  addCommonFlags(command).action(async (name: string | undefined = means.game?.id, flags: RunFlags) => {
    if (name === undefined) return command.error('error: name a scene or a level file, or give --game.');
    const { simulation, map: mapping, frame } = flags;
    const opened = loadScene(means, name, { simulation, mapping, frame, ...readLevelOptions() });
    return runScene(means, opened, sceneOptionsOf(means, opened.scene, flags, readSceneOptions()), flags);
  });
}
