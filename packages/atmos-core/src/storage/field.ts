import type { NumericArray } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  isRecord,
  normalizeData,
  OrreryError,
  requireChoice,
  requireField,
  requireInteger,
  show,
} from '@orrery/runtime/engine';

export const fieldTypes = {
  i8: Int8Array as Int8ArrayConstructor,
  u8: Uint8Array as Uint8ArrayConstructor,
  i16: Int16Array as Int16ArrayConstructor,
  u16: Uint16Array as Uint16ArrayConstructor,
  i32: Int32Array as Int32ArrayConstructor,
  u32: Uint32Array as Uint32ArrayConstructor,
  f32: Float32Array as Float32ArrayConstructor,
  f64: Float64Array as Float64ArrayConstructor,
};

export type FieldType = keyof typeof fieldTypes;

export type FieldSpec = {
  readonly key: string;
  readonly type: FieldType;
  /** Undefined for one value a voxel. */
  readonly length: number | undefined;
  readonly rollback: boolean;
  readonly clearOnSleep: boolean;
  readonly clearOnVacuum: boolean;
};

type Values = Exclude<NumericArray, BigInt64Array | BigUint64Array | Uint8ClampedArray>;

export interface SavedField {
  readonly spec: FieldSpec;
  readonly values: Values;
  readonly block: Block;
}

const specKeys = ['type', 'length', 'rollback', 'clearOnSleep', 'clearOnVacuum'] as const;

/** How two definitions with one key differ, if they do. */
export function describeConflict(a: FieldSpec, b: FieldSpec): string | undefined {
  const key = a === b ? undefined : specKeys.find((name) => a[name] !== b[name]);
  return key && `the field ${show(a.key)} is defined with ${key} ${show(a[key])} and also ${show(b[key])}`;
}

export function requireSameField(operation: string, known: FieldSpec, given: FieldSpec): void {
  const conflict = describeConflict(known, given);
  if (conflict)
    throw new OrreryError(
      'duplicate',
      operation,
      `${conflict}, here or in a loaded save. Give one another key.`,
    );
}

/** Reads a field's block. Its header repeats the definition, so that clearing works before any solver has asked. */
export function readFieldBlock(block: Block, key: string, voxelCount: number): SavedField {
  const header = isRecord(block.header) ? block.header : {};
  const operation = 'restoreCheckpoint';
  const { type, length } = header;
  const spec: FieldSpec = {
    key,
    type: requireChoice(operation, `${block.key}.type`, type, Object.keys(fieldTypes) as FieldType[]),
    length: length === undefined ? undefined : requireInteger(operation, `${block.key}.length`, length, 1),
    rollback: true,
    clearOnSleep: header.clearOnSleep === true,
    clearOnVacuum: header.clearOnVacuum === true,
  };
  return {
    spec,
    block,
    values: requireField<Values>(block, 'values', fieldTypes[spec.type], spec.length ?? voxelCount),
  };
}

/** A zeroed array, and the same memory as words, padded so that they can be compared four at a time. */
function allocate(type: FieldType, length: number): { values: Values; words: Int32Array } {
  const words = new Int32Array(4 * Math.ceil((length * fieldTypes[type].BYTES_PER_ELEMENT) / 16));
  return { values: new fieldTypes[type](words.buffer, 0, length), words };
}

/**
 * One solver's array on one chunk. All zeros is the same state as no array. Nothing can tell whether the host has
 * kept an array, so once it is lent, writes are found by comparing it with a copy.
 */
export class Field {
  readonly spec: FieldSpec;
  /** The same array for the chunk's whole life, restores included. */
  readonly values: Values;
  readonly #words: Int32Array;
  readonly #slot: BlockSlot | undefined;
  /** The values as the engine last accepted them. */
  #seen: ReturnType<typeof allocate> | undefined;

  /** Set while its block may hold writes that have not been accepted. */
  #isBlockAhead = false;
  #onRelease: (() => void) | undefined;

  constructor(spec: FieldSpec, voxelCount: number, cache: BlockCache, blockPrefix: string) {
    const { values, words } = allocate(spec.type, spec.length ?? voxelCount);
    this.spec = spec;
    this.values = values;
    this.#words = words;
    const { key, rollback, ...header } = spec;
    const read = () =>
      words.some((word) => word !== 0) ? { header, fields: { values: values.slice() } } : undefined;
    this.#slot = rollback ? cache.add(`${blockPrefix}field/${key}`, read) : undefined;
  }

  get isLent(): boolean {
    return this.#seen !== undefined;
  }

  /** Starts to notice the host's writes. Call it once. */
  lend(onRelease: () => void): void {
    this.#onRelease = onRelease;
    this.#seen = allocate(this.spec.type, this.values.length);
    this.#seen.words.set(this.#words);
  }

  get hasHostWrites(): boolean {
    if (!this.#seen) return false;
    const now = this.#words;
    const seen = this.#seen.words;
    let bits = 0;
    for (let i = 0; i < now.length; i += 4) {
      bits |= (now[i]! ^ seen[i]!) | (now[i + 1]! ^ seen[i + 1]!);
      bits |= (now[i + 2]! ^ seen[i + 2]!) | (now[i + 3]! ^ seen[i + 3]!);
    }
    return bits !== 0;
  }

  /**
   * Lets the next capture see the host's writes, and returns whether there are any. Where one is not a finite
   * number, it reverts them and throws.
   */
  markHostWrites(operation: string): boolean {
    const hasWrites = this.hasHostWrites;
    if (hasWrites || this.#isBlockAhead) this.#slot?.markChanged();
    this.#isBlockAhead = hasWrites;
    try {
      if (hasWrites) normalizeData(operation, this.spec.key, this.values);
    } catch (error) {
      this.revertHostWrites();
      throw error;
    }
    return hasWrites;
  }

  acceptHostWrites(operation: string): void {
    if (!this.markHostWrites(operation)) return;
    this.#seen!.words.set(this.#words);
    this.#isBlockAhead = false;
  }

  /** Takes back the host's writes, and returns them. */
  revertHostWrites(): { index: number; value: number }[] {
    if (!this.hasHostWrites) return [];
    const seen = this.#seen!;
    const writes = [...this.values].flatMap((value, index) =>
      value === seen.values[index] ? [] : { index, value },
    );
    this.#words.set(seen.words);
    return writes;
  }

  fill(value: number, start?: number, end?: number): void {
    this.values.fill(value, start, end);
    this.#seen?.values.fill(value, start, end);
    this.#slot?.markChanged();
  }

  /** Lets a restore see that the host's writes must be undone. */
  markForRestore(): void {
    if (this.#isBlockAhead || this.hasHostWrites) this.#slot?.markChanged();
  }

  /** Loads a saved field, or zeros. */
  load(saved: SavedField | undefined): void {
    if (this.#slot?.holds(saved?.block) && !this.#isBlockAhead && !this.hasHostWrites) return;
    if (saved) this.values.set(saved.values);
    else this.values.fill(0);
    this.#seen?.words.set(this.#words);
    this.#slot?.adopt(saved?.block);
  }

  release(): void {
    this.#slot?.remove();
    this.#onRelease?.();
  }
}
