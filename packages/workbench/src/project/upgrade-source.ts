import { legacyHookDecode, TextEncoder } from '@exodus/bytes/encoding-browser.js';
import { hasVoxMark, levelReader } from '@orrery/levels/internal';
import { isRecord } from '@orrery/runtime/engine';
import { decodeText } from '@orrery/runtime/text';
import { parseSceneText, sceneTextOf } from '@orrery/toolkit/host';

/** Format 1 carried text in Windows-1252 too, and whoever opens the save cannot convert it. */
export function upgradeFile(file: Uint8Array): Uint8Array {
  if (!(file instanceof Uint8Array) || hasVoxMark(file)) return file;
  try {
    decodeText(file, levelReader('openFile'));
    return file;
  } catch (error) {
    if ((error as { code?: string }).code === 'limit-exceeded') return file;
    return new TextEncoder().encode(legacyHookDecode(file, 'windows-1252'));
  }
}

const recordsIn = (list: unknown): Record<string, unknown>[] =>
  Array.isArray(list) ? list.filter(isRecord) : [];

/** Takes out of a scene file what the first release accepted, and what would now keep its save from running. */
export function upgradeScene(file: Uint8Array, name: string): Uint8Array {
  const text = sceneTextOf(file, name);
  const scene = text?.includes('members') && parseSceneText(text);
  if (!isRecord(scene)) return file;
  // A gas grid's cell size now follows from its voxels.
  for (const { kind, transform, transforms } of recordsIn(scene.members)) {
    const placement = kind === 'walls' || kind === 'wind-drag' ? transform : Object(transforms).atmos;
    if (isRecord(placement)) placement.cellSize = undefined;
  }
  // Heat for a wall, or for no gas, did nothing.
  for (const edit of recordsIn(scene.schedule)) {
    if (edit.op === 'setVoxelTemperature') edit.optional = true;
    if (edit.op !== 'editRegion' && edit.op !== 'fillChunk') continue;
    if (edit.classification === 'solid' || edit.classification === 'void') edit.temperature = undefined;
    if (edit.gases === undefined) edit.gasTemperature = undefined;
  }
  return new TextEncoder().encode(JSON.stringify(scene));
}
