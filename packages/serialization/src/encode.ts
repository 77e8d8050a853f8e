import type { Checkpoint, Data, Recording } from '@orrery/runtime';
import { isRecord, OrreryError, requireOptions, requireRecording, show } from '@orrery/runtime/engine';
import { packSections } from './container/sections.js';
import { toStored } from './contents/stored.js';
import { summarize } from './contents/summary.js';
import { type DecodeOptions, maxBytesOf } from './decode.js';
import { DocumentWriter } from './documents/write.js';
import {
  DEFAULT_MAX_BYTES,
  MAX_GROWTH,
  MAX_SECTION_BYTES,
  neededForSizes,
  neededForText,
  requireWithinLimit,
} from './limits.js';
import { reporting } from './problems.js';

export interface EncodeOptions extends DecodeOptions {
  /** Plain data that can be read without the rest, such as a title or a thumbnail. */
  readonly metadata?: Data | undefined;
}

function requireContents(operation: string, contents: Checkpoint | Recording): void {
  const isRecording = isRecord(contents) && 'start' in contents;
  if (isRecording) requireRecording(operation, contents as Recording);
  const checkpoint = isRecording ? (contents as Recording).start : (contents as Checkpoint);
  if (isRecord(checkpoint?.info) && Array.isArray(checkpoint.blocks) && Array.isArray(checkpoint.members))
    return;
  const problem = `${show(contents)} is not a checkpoint or a recording. Pass what captureCheckpoint or Recorder.stop returned.`;
  throw new OrreryError('invalid-argument', operation, problem);
}

function neededFor(documents: readonly DocumentWriter[]): number {
  const sizes = documents.flatMap(({ text, arrayBytes }) => [text.length, arrayBytes]);
  return Math.max(neededForSizes(sizes), ...documents.map(({ text }) => neededForText(text)));
}

export function encodeAs(
  operation: string,
  contents: Checkpoint | Recording,
  options: EncodeOptions,
): Uint8Array {
  const { metadata, maxBytes } = requireOptions(operation, options, ['metadata', 'maxBytes']);
  const limit = maxBytesOf(operation, { maxBytes });
  requireContents(operation, contents);
  const lines = toStored(contents);
  const body = new DocumentWriter(operation, lines);
  const summary = new DocumentWriter(operation, [{ ...summarize(contents), metadata }]);
  const needed = neededFor([summary, body]);
  // The reader's limits, so that nobody learns only on loading that a save is too large.
  reporting(operation, undefined, () => {
    requireWithinLimit(neededFor([summary]), limit ?? DEFAULT_MAX_BYTES);
    requireWithinLimit(needed, limit ?? Infinity);
  });
  if (Math.max(body.text.length, body.arrayBytes) > MAX_SECTION_BYTES)
    throw new OrreryError(
      'limit-exceeded',
      operation,
      'a file holds at most 3 GiB of text and 3 GiB of arrays.',
    );
  const sections = [summary, body].flatMap((document) => [document.text, document.packArrays()]);
  // The oldest format that can hold it, which the most releases read.
  const hasRepeats = lines[0].replay?.commands.some(({ command }) => typeof command === 'number');
  const formatVersion = lines.length === 1 && !hasRepeats ? 1 : 2;
  return packSections(sections, formatVersion, needed > DEFAULT_MAX_BYTES ? needed / MAX_GROWTH : 0);
}

/**
 * The bytes of a checkpoint file or a replay file.
 *
 * Packing runs on the calling thread. Checkpoints are structured-cloneable, so a large world can hand that to a
 * worker.
 */
export function encodeSave(contents: Checkpoint | Recording, options: EncodeOptions = {}): Uint8Array {
  return encodeAs('encodeSave', contents, options);
}
