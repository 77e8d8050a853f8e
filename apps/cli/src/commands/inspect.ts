import { describeLevel, type LevelDescription } from '@orrery/levels';
import { restating } from '@orrery/runtime/engine';
import { formatNumber, plain } from '@orrery/toolkit';
import { readLevelBeside, readSceneWith, sceneTextOf } from '@orrery/toolkit/host';
import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadMeans, readInput, surroundingsOf } from '../load.js';
import { formatTable, printResult } from '../output.js';
import { describeSave } from '../saves/describe.js';
import { isSaveFile, loadSave } from '../saves/files.js';

const FORMAT_NAMES = { 'deck-plan': 'deck plan', tiled: 'Tiled', vox: 'MagicaVoxel' };

/** Of each layer. `--json` lists them all. */
const MAX_OBJECT_ROWS = 20;

function rowsOf(level: LevelDescription): (readonly [string, string])[] {
  if (level.format === 'deck-plan') {
    const breach = level.hullWalls[0] && `, opened by --breach ${level.hullWalls[0].wall}`;
    return [
      ...(['floor', 'wall', 'door'] as const).map((tile) => [tile, formatNumber(level[tile])] as const),
      [
        'sealed rooms',
        `${formatNumber(level.sealedRooms)}, of which ${level.tinyRooms} have one or two tiles`,
      ],
      ['leaking floor', formatNumber(level.leakingFloor)],
      ['largest room', formatNumber(level.largestRoom)],
      ['largest at the hull', `${formatNumber(level.largestHullRoom)}${breach ?? ''}`],
      ['enclosed void', formatNumber(level.enclosedVoid)],
    ];
  }
  if (level.format === 'tiled') {
    const layerRow = (name: string, contents: string, visible: boolean) =>
      [`layer ${JSON.stringify(name)}`, `${contents}${visible ? '' : ', hidden'}`] as const;
    return [
      ...level.layers.map(({ name, tiles, visible }) =>
        layerRow(name, `${formatNumber(tiles)} tiles`, visible),
      ),
      ...level.objectLayers.flatMap(({ name, objects, visible }) => [
        layerRow(name, `${formatNumber(objects.length)} objects`, visible),
        ...objects
          .filter((object) => object.name || object.class)
          .slice(0, MAX_OBJECT_ROWS)
          .map(
            (object) =>
              [
                `  ${JSON.stringify(object.name || object.class)}`,
                `${object.shape} at ${object.x}, ${object.y}`,
              ] as const,
          ),
      ]),
      ...(level.shapedTiles > 0
        ? [['tiles with collision shapes', formatNumber(level.shapedTiles)] as const]
        : []),
    ];
  }
  return [
    ['instances', `${formatNumber(level.instances)}, with ${formatNumber(level.instancedVoxels)} voxels`],
    ['frames', formatNumber(level.frames)],
    ...level.models.map(
      ({ size, voxels }, index) =>
        [`model ${index}`, `${size.join(' x ')}, ${formatNumber(voxels)} voxels`] as const,
    ),
  ];
}

async function inspect(path: string, flags: CommonFlags): Promise<void> {
  const { tools } = await loadMeans();
  if (await isSaveFile(path)) return describeSave(await loadSave(path), flags.json);
  const bytes = readInput(path);
  const options = { name: path, ...surroundingsOf(path) };
  if (restating({ file: path }, () => sceneTextOf(bytes, path)) !== undefined) {
    const { name, description, ticks } = readSceneWith(tools, bytes, options);
    const scene = { format: 'scene', name, description, ticks };
    return printResult(flags.json, scene, () =>
      formatTable(Object.entries(scene).map(([label, value]) => [label, plain(String(value))])),
    );
  }
  const level = describeLevel(restating({ file: path }, () => readLevelBeside(bytes, '', options)));
  printResult(flags.json, { ...level, bytes: bytes.length }, () =>
    formatTable([['format', FORMAT_NAMES[level.format]], ['size', level.size.join(' x ')], ...rowsOf(level)]),
  );
}

export function addInspectCommand(program: Command): void {
  addCommonFlags(
    program.command('inspect').description('describe a level, scene, save or replay file').argument('<file>'),
  ).action(inspect);
}
