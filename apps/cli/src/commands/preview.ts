import { writeFile } from 'node:fs/promises';
import { FireFixture } from '@orrery/fire-core';
import type { Int3 } from '@orrery/maths';
import { builtInScenes } from '@orrery/scenes';
import { drawFigure } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { fileError, InputError } from '../failure.js';
import { describeView, readFireMap, requireLayer, toFigure } from '../fire/fire-map.js';
import { drawFireText, drawRows } from '../fire/map-text.js';
import { addCommonFlags, type CommonFlags, parseSize, wholeNumber } from '../flags.js';
import { loadGame } from '../load.js';
import { printResult } from '../output.js';
import { describeTerminal } from '../terminal.js';

interface PreviewFlags extends CommonFlags {
  readonly layer?: number;
  readonly seed?: number;
  readonly size?: Int3;
  readonly export?: string;
  readonly png?: string;
}

async function save(path: string | undefined, contents: () => string | Uint8Array): Promise<void> {
  if (path === undefined) return;
  await writeFile(path, contents()).catch((error) => {
    throw fileError('write', path, error);
  });
}

async function preview(name: string, flags: PreviewFlags): Promise<void> {
  await loadGame(flags.game);
  const scenes = builtInScenes.filter((scene) => scene.createFireField);
  const { layer, seed = 0 } = flags;
  const field = scenes.find((scene) => scene.name === name)?.createFireField?.({ seed, size: flags.size });
  if (!field) {
    throw new InputError(
      `there is no fire scene named "${name}". They are ${scenes.map((scene) => scene.name).join(', ')}.`,
    );
  }
  requireLayer(field.size, layer);
  const map = readFireMap(field, layer);
  await save(flags.export, () => FireFixture.stringify(field));
  await save(flags.png, () => drawFigure(toFigure(map, describeView(layer))));

  const size = [field.size.x, field.size.y, field.size.z];
  const hash = FireFixture.hash(field);
  const legend = Object.fromEntries(map.legend.map(({ symbol, label }) => [symbol, label]));
  const rows = drawRows(map, ({ symbol }) => symbol);
  printResult(flags.json, { scene: name, seed, size, layer: layer ?? null, hash, rows, legend }, () => {
    // An input is shown cell for cell, however small the window.
    const terminal = { ...describeTerminal(process.stdout), columns: Infinity, rows: Infinity };
    return `${name}, seed ${seed}, ${size.join(' x ')}, ${describeView(layer)}, hash ${hash}\n${drawFireText(map, terminal)}`;
  });
}

export function addPreviewCommand(program: Command): void {
  const anyWholeNumber = wholeNumber(Number.MIN_SAFE_INTEGER);
  const command = program
    .command('preview')
    .description("print a fire scene's starting cells, which needs no GPU")
    .argument('<scene>', 'a name from "orrery scenes"')
    .option('--layer <z>', 'the layer to print, from 0 (default: the view from above)', anyWholeNumber)
    .option('--seed <n>', 'the seed of the layout (default: 0)', anyWholeNumber)
    .option('--size <WxHxD>', "the size of the grid (default: the scene's own)", parseSize)
    .option('--export <file>', 'write the whole grid as a JSON fixture')
    .option('--png <file>', 'draw it');
  addCommonFlags(command).action(preview);
}
