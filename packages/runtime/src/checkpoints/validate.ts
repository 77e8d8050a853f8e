import type { NumericArray } from '@orrery/maths';
import { arrayKindOf, isRecord } from '../data/plain-data.js';
import { isOrreryError, OrreryError, restate, show } from '../errors.js';
import { isCaptured } from './captured.js';
import type { Block, Checkpoint, SimulationInfo } from './checkpoint.js';

const ARGUMENT_CODES = ['invalid-argument', 'invalid-config', 'out-of-range'];

/** For a checkpoint that no simulation could have captured. */
export function badCheckpoint(problem: string): OrreryError {
  return new OrreryError('invalid-checkpoint', 'restoreCheckpoint', `the checkpoint is damaged: ${problem}.`);
}

/** For an undamaged checkpoint that does not fit this simulation. */
export function incompatibleCheckpoint(problem: string): OrreryError {
  return new OrreryError('incompatible-checkpoint', 'restoreCheckpoint', problem);
}

/** Runs the reading of a checkpoint. Argument checks speak of a call, but here their input is the checkpoint. */
export function reportingDamage<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!isOrreryError(error) || !ARGUMENT_CODES.includes(error.code)) throw error;
    const note = 'The checkpoint is damaged.';
    throw restate(error, { code: 'invalid-checkpoint', operation: 'restoreCheckpoint', note });
  }
}

/** Checks everything that does not depend on the engine. */
export function requireCheckpointFor(info: SimulationInfo, checkpoint: Checkpoint, checkRate: boolean): void {
  const unchecked = isCaptured(checkpoint) ? [] : checkpoint?.blocks;
  if (!isRecord(checkpoint?.info) || !Array.isArray(unchecked) || !Array.isArray(checkpoint.members)) {
    const problem = `${show(checkpoint)} is not a checkpoint. Pass what captureCheckpoint returned.`;
    throw new OrreryError('invalid-checkpoint', 'restoreCheckpoint', problem);
  }
  for (const key of ['kind', 'stateVersion', 'tickRate'] as const) {
    if (checkpoint.info[key] !== info[key] && (checkRate || key !== 'tickRate')) {
      throw incompatibleCheckpoint(
        `the checkpoint's ${key} is ${show(checkpoint.info[key])}, but this ${info.kind} needs ${show(info[key])}.`,
      );
    }
  }
  if (!Number.isSafeInteger(checkpoint.tickCount) || checkpoint.tickCount < 0) {
    throw badCheckpoint(`its tickCount is ${show(checkpoint.tickCount)}`);
  }
  if (
    !checkpoint.members.every(
      (member) => typeof member?.name === 'string' && isRecord(member.checkpoint?.info),
    )
  )
    throw badCheckpoint('one of its members is malformed');
  let previousKey = '';
  for (const block of unchecked) {
    if (typeof block?.key !== 'string' || block.key <= previousKey || !isRecord(block.fields)) {
      throw badCheckpoint(`the block after ${show(previousKey)} is malformed or out of order`);
    }
    previousKey = block.key;
  }
}

/** A block's field, checked for its type, its length if given, and that its numbers are finite. */
export function requireField<T extends NumericArray>(
  block: Block,
  name: string,
  type: { readonly name: string; new (length: number): T },
  length?: number,
): T {
  const values = block.fields[name];
  if (!values || arrayKindOf(values) !== type.name || (length !== undefined && values.length !== length)) {
    throw badCheckpoint(
      `${block.key}.${name} should be a ${type.name}${length === undefined ? '' : ` of ${length}`}`,
    );
  }
  if (type.name.startsWith('Float')) {
    for (let i = 0; i < values.length; i++) {
      if (!Number.isFinite(values[i])) throw badCheckpoint(`${block.key}.${name}[${i}] is ${values[i]}`);
    }
  }
  return values as T;
}
