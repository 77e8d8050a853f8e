import { requireInteger } from '../checks/arguments.js';
import { arrayKindOf, type Data, isRecord } from '../data/plain-data.js';
import type { Block, Checkpoint } from './checkpoint.js';
import { hashBlock } from './hash.js';

export interface Difference {
  /** The stack member, with nested names joined by `:`. Empty for the outermost simulation. */
  readonly member: string;
  /** A path such as `tickCount`, `state.score` or `<block key>.energy[12]`, or the engine's own name for the place. */
  readonly field: string;
  /** Undefined where that side lacks the field. A member or block that only one side has is `'present'`. */
  readonly left: Data | undefined;
  readonly right: Data | undefined;
}

/** What an engine calls a place in its checkpoints. */
export interface FieldName {
  readonly field: string;
  /** Set if it follows from other state, so that a difference in it is seldom the cause. Those are listed last. */
  readonly isDerived?: boolean | undefined;
}

/** Gives undefined for a path that is clear as it is. */
export type FieldNamer = (checkpoint: Checkpoint) => (path: string) => FieldName | undefined;

/** By kind of engine. A checkpoint is plain data, so each engine leaves its namer here when it is created. */
export const fieldNamers: Map<string, FieldNamer> = /* @__PURE__ */ new Map();

const MAX_DERIVED = 4096;

type Found = Generator<Difference>;

function* withNames(differences: Found, checkpoint: Checkpoint): Found {
  const derived: Difference[] = [];
  let nameOf: ReturnType<FieldNamer> | undefined;
  for (const difference of differences) {
    nameOf ??= fieldNamers.get(checkpoint.info.kind)?.(checkpoint);
    const { field = difference.field, isDerived } = nameOf?.(difference.field) ?? {};
    if (!isDerived) yield { ...difference, field };
    else if (derived.length < MAX_DERIVED) derived.push({ ...difference, field });
  }
  yield* derived;
}

function* pairUp<T>(
  left: readonly T[],
  right: readonly T[],
  keyOf: (item: T) => string,
): Generator<[string, T | undefined, T | undefined]> {
  const unmatched = new Map(right.map((item) => [keyOf(item), item]));
  for (const item of left) {
    yield [keyOf(item), item, unmatched.get(keyOf(item))];
    unmatched.delete(keyOf(item));
  }
  for (const [key, item] of unmatched) yield [key, undefined, item];
}

const listKindOf = (value: unknown): string | undefined =>
  Array.isArray(value) ? 'Array' : arrayKindOf(value);

export function* diffData(member: string, field: string, left: unknown, right: unknown): Found {
  if (left === right) return;
  if (isRecord(left) && isRecord(right)) {
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      yield* diffData(member, field ? `${field}.${key}` : key, left[key], right[key]);
    }
  } else if (listKindOf(left) && listKindOf(left) === listKindOf(right)) {
    const [a, b] = [left, right] as [unknown[], unknown[]];
    for (let i = 0; i < Math.max(a.length, b.length); i++) {
      if (a[i] !== b[i]) yield* diffData(member, `${field}[${i}]`, a[i], b[i]);
    }
  } else {
    yield { member, field, left: left as Data, right: right as Data };
  }
}

function presence(member: string, field: string, left: unknown, right: unknown): Difference {
  return { member, field, left: left ? 'present' : undefined, right: right ? 'present' : undefined };
}

function* diffBlocks(member: string, left: readonly Block[], right: readonly Block[]): Found {
  for (const [key, a, b] of pairUp(left, right, (block) => block.key)) {
    if (!a || !b) {
      yield presence(member, key, a, b);
    } else if (a !== b && hashBlock(a) !== hashBlock(b)) {
      yield* diffData(member, key, a.fields, b.fields);
      yield* diffData(member, key, a.header ?? null, b.header ?? null);
    }
  }
}

function* diffMember(member: string, left: Checkpoint, right: Checkpoint): Found {
  yield* diffData(member, 'kind', left.info.kind, right.info.kind);
  yield* diffData(member, 'tickCount', left.tickCount, right.tickCount);
  yield* diffData(member, '', left.header, right.header);
  yield* withNames(diffBlocks(member, left.blocks, right.blocks), left);
  for (const [name, a, b] of pairUp(left.members, right.members, (entry) => entry.name)) {
    const path = member ? `${member}:${name}` : name;
    if (a && b) yield* diffMember(path, a.checkpoint, b.checkpoint);
    else yield presence(path, '', a, b);
  }
}

/** The places where two checkpoints differ, with both values: at most `limit`, by default 64. */
export function diffCheckpoints(
  left: Checkpoint,
  right: Checkpoint,
  options: { readonly limit?: number } = {},
): Difference[] {
  const limit = requireInteger('diffCheckpoints', 'limit', options.limit ?? 64, 1);
  const differences: Difference[] = [];
  for (const difference of diffMember('', left, right)) {
    if (differences.push(difference) === limit) break;
  }
  return differences;
}
