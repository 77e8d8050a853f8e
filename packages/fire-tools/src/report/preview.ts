import { FireFixture } from '@orrery/fire-core';
import type { Int3 } from '@orrery/maths';
import { type CommandHost, refuse, type ToolCommand } from '@orrery/toolkit';
import { sizeOption } from '../scenes/scenes.js';
import { describeView, readFireMap, requireLayer, toFigure } from './fire-map.js';
import { drawFireText, drawRows } from './map-text.js';

interface PreviewOptions {
  readonly layer?: number;
  readonly seed?: number;
  readonly size?: Int3;
  readonly export?: string;
  readonly png?: string;
}

async function run(name: string, flags: PreviewOptions, host: CommandHost): Promise<void> {
  const scenes = host.scenes.filter((scene) => scene.createFireField);
  const { layer, seed = 0 } = flags;
  const field = scenes.find((scene) => scene.name === name)?.createFireField?.({ seed, size: flags.size });
  if (!field)
    refuse(
      `there is no fire scene named "${name}". They are ${scenes.map((scene) => scene.name).join(', ')}`,
      'not-found',
    );
  requireLayer(field.size, layer);
  const map = readFireMap(field, layer);
  if (flags.export !== undefined) await host.writeFile(flags.export, FireFixture.stringify(field));
  if (flags.png !== undefined) await host.writeFile(flags.png, toFigure(map, describeView(layer)));

  const size = [field.size.x, field.size.y, field.size.z];
  const hash = FireFixture.hash(field);
  const legend = Object.fromEntries(map.legend.map(({ symbol, label }) => [symbol, label]));
  const rows = drawRows(map, ({ symbol }) => symbol);
  host.print({ scene: name, seed, size, layer: layer ?? null, hash, rows, legend }, () => {
    // An input is shown cell for cell, however small the window.
    const terminal = { ...host.terminal, columns: Infinity, rows: Infinity };
    return `${name}, seed ${seed}, ${size.join(' x ')}, ${describeView(layer)}, hash ${hash}\n${drawFireText(map, terminal)}`;
  });
}

export const preview: ToolCommand<PreviewOptions> = {
  description: "print a fire scene's starting cells, which needs no GPU",
  argument: ['<scene>', 'a name from "orrery scenes"'],
  options: {
    layer: {
      type: 'whole',
      flag: '--layer <z>',
      description: 'the layer to print, from 0 (default: the view from above)',
    },
    seed: { type: 'whole', flag: '--seed <n>', description: 'the seed of the layout (default: 0)' },
    size: sizeOption,
    export: { type: 'text', flag: '--export <file>', description: 'write the whole grid as a JSON fixture' },
    png: { type: 'text', flag: '--png <file>', description: 'draw it' },
  },
  run,
};
