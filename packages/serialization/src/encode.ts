import type { Checkpoint, Data, Recording } from '@orrery/runtime';
import { isRecord, OrreryError, requireOptions, requireRecording, show } from '@orrery/runtime/engine';
import { packSections, requireWithinLimit } from './container/sections.js';
import { toStored } from './contents/stored.js';
import { summarize } from './contents/summary.js';
import { type DecodeOptions, maxBytesOf } from './decode.js';
import { requireFewContainers } from './documents/limits.js';
import { DocumentWriter } from './documents/write.js';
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

export function encodeAs(
  operation: string,
  contents: Checkpoint | Recording,
  options: EncodeOptions,
): Uint8Array {
  const { metadata, maxBytes } = requireOptions(operation, options, ['metadata', 'maxBytes']);
  const limit = maxBytesOf(operation, { maxBytes });
  requireContents(operation, contents);
  const body = new DocumentWriter(operation, toStored(contents));
  const documents = [new DocumentWriter(operation, { ...summarize(contents), metadata }), body];
  // The reader's limit, so that nobody learns only on loading that a save is too large.
  const sizes = documents.flatMap(({ text, arrayBytes }) => [text.length, arrayBytes]);
  reporting(operation, undefined, () => {
    requireWithinLimit(sizes, limit);
    for (const { text } of documents) requireFewContainers(text, limit);
  });
  return packSections(documents.flatMap((document) => [document.text, document.packArrays()]));
}

/** The bytes of a checkpoint file or a replay file. */
export function encodeSave(contents: Checkpoint | Recording, options: EncodeOptions = {}): Uint8Array {
  return encodeAs('encodeSave', contents, options);
}
