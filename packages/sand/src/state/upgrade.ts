import type { Block, Checkpoint, Data } from '@orrery/runtime';
import {
  incompatibleCheckpoint,
  isRecord,
  type Renames,
  renamed,
  requireField,
  show,
} from '@orrery/runtime/engine';
import { LOOK_MASK, MATERIAL_MASK } from '../cells/bits.js';
import { Config } from '../config.js';
import { recast } from '../edits/blueprint.js';
import { chunkOfKey } from '../storage/chunk-keys.js';
import { loadConfig, loadHeader } from './load.js';
import type { Parts } from './parts.js';
import { type Header, saveConfig } from './save.js';
import { upgradeEdits } from './upgrade-edits.js';

/**
 * Fits a save to this world's materials, reactions and passes. It keeps its own seed, bounds and gravity. Cells are
 * matched by their material's name, and those of a dropped material vanish.
 */
export function upgrade({ grid }: Parts, checkpoint: Checkpoint, renames: Renames): Checkpoint {
  const configBlock = checkpoint.blocks.find(({ key }) => key === 'config');
  const { config: old, passes } = loadConfig(configBlock);
  const { catalog } = grid.config;
  const own = grid.generator.passes;
  const missing = passes.find(
    ({ key }) => renamed(renames, key) !== null && !own.some((pass) => pass.key === renamed(renames, key)),
  );
  if (missing) {
    throw incompatibleCheckpoint(
      `the save needs the generation pass ${show(missing.key)}. Add it, or rename it to null to drop it.`,
    );
  }
  const config = new Config('restoreSave', {
    ...old.toData(),
    materials: catalog.definitions,
    reactions: catalog.reactions,
  });
  const contents = saveConfig(config, own);
  if (renames.size === 0 && JSON.stringify(contents.header) === JSON.stringify(configBlock!.header))
    return checkpoint;

  const successors = old.catalog.materials.map(({ name }) => catalog.find(renamed(renames, name) ?? 'empty'));
  const convert = (cell: number): number => {
    const [was, now] = [old.catalog.materials[cell & MATERIAL_MASK], successors[cell & MATERIAL_MASK]];
    if (now) return recast(cell, now) | (now.kind === was!.kind ? cell & ~LOOK_MASK : 0);
    throw incompatibleCheckpoint(
      `the save has cells of ${show(was?.name)}. Add that material, or rename it, to null to drop it.`,
    );
  };
  const convertBlock = (block: Block): Block[] => {
    if (block === configBlock) return [{ key: block.key, ...contents }];
    if (block.key === 'bodies') return [wakeBodies(block)];
    if (!('cells' in block.fields)) return [block];
    const fields = { ...block.fields };
    for (const name of ['cells', 'background']) {
      if (name in fields) fields[name] = requireField(block, name, Uint32Array).map(convert);
    }
    const isPiece = block.key.startsWith('piece ');
    if (block.key !== 'particles' && !isPiece) return [{ ...block, fields }];
    const cells = fields.cells as Uint32Array;
    const stays = (_: unknown, i: number): boolean =>
      isPiece ? catalog.isSolid[cells[i]! & MATERIAL_MASK] === 1 : cells[i] !== 0;
    for (const name of Object.keys(fields)) fields[name] = fields[name]!.filter(stays);
    // So that its body takes the shape and mass that it has now.
    if (isPiece && isRecord(block.header))
      return [{ ...block, header: { ...block.header, version: Number(block.header.version) + 1 }, fields }];
    return fields.cells!.length > 0 ? [{ ...block, fields }] : [];
  };
  const blocks = checkpoint.blocks.filter(({ key }) => key !== 'awake').flatMap(convertBlock);
  const saved = loadHeader(checkpoint.header);
  const header: Header = {
    ...saved,
    scheduled: upgradeEdits(saved.scheduled, catalog, renames),
    // Today's passes may have made other cells under a region.
    regions: saved.regions.map((region) => ({ ...region, sound: 0 })),
  };
  return { ...checkpoint, header: header as unknown as Data, blocks: [...wakeAll(checkpoint), ...blocks] };
}

/** What a body fell asleep on may be gone, or hold it no longer. */
function wakeBodies(block: Block): Block {
  const { length } = requireField(block, 'isSleeping', Uint8Array);
  return { ...block, fields: { ...block.fields, isSleeping: new Uint8Array(length) } };
}

/** Under other rules any cell may have something to do, so every changed chunk wakes. */
function wakeAll({ blocks, tickCount }: Checkpoint): Block[] {
  const places = new Map(
    blocks.flatMap(({ key }) => (chunkOfKey(key) ? [[key, chunkOfKey(key)!] as const] : [])),
  );
  const awake = blocks.find(({ key }) => key === 'awake');
  if (awake) {
    const ys = requireField(awake, 'y', Int32Array);
    for (const [i, x] of requireField(awake, 'x', Int32Array, ys.length).entries()) {
      places.set(`chunk ${x},${ys[i]}`, { x, y: ys[i]! });
    }
  }
  const sorted = [...places.values()].sort((a, b) => a.y - b.y || a.x - b.x);
  const fields = {
    x: Int32Array.from(sorted, ({ x }) => x),
    y: Int32Array.from(sorted, ({ y }) => y),
    upperRows: new Int32Array(sorted.length).fill(-1),
    lowerRows: new Int32Array(sorted.length).fill(-1),
    waitingSince: new Float64Array(sorted.length).fill(tickCount),
  };
  return sorted.length > 0 ? [{ key: 'awake', fields }] : [];
}
