// The kernel trusts its records, so a checkpoint from elsewhere must not be able to send it out of them or in circles.

import { Quat } from '@orrery/maths';
import { badCheckpoint, type LiveIds } from '@orrery/runtime/engine';
import { MIN_MASS } from '../bodies/properties.js';
import { BODY } from '../kernel-records.js';
import { decodeMaterial, parseMaterial } from '../materials.js';
import { isUnit } from '../space.js';
import {
  ACTIVE,
  ANY_MOTION,
  ANY_SWEEP,
  ATTACHED,
  AWAKE,
  DYNAMIC,
  HAS_TARGET,
  KINEMATIC,
  PLANAR,
  TRIGGER,
} from '../state/codes.js';
import type { SavedChunks } from '../state/saved-table.js';

export interface SavedRecords {
  readonly motions: SavedChunks;
  readonly inputs: SavedChunks;
  readonly properties: SavedChunks;
  readonly pairs: SavedChunks;
  readonly manifolds: SavedChunks;
}

function require(isValid: boolean, record: string, slot: number, problem: string): void {
  if (!isValid) throw badCheckpoint(`${record} ${slot} ${problem}`);
}

function checkCollider({ motions, inputs, properties }: SavedRecords, slot: number): void {
  const flags = properties.read(slot, 'flags');
  const status = motions.read(slot, 'status');
  const motion = flags & ANY_MOTION;
  const mass = properties.read(slot, 'mass');
  const check = (isValid: boolean, problem: string): void => require(isValid, 'collider', slot, problem);
  check(
    (motion & (motion - 1)) === 0 && !(motion && flags & TRIGGER && !(flags & ATTACHED)),
    'has two roles',
  );
  check(!(flags & ATTACHED) || properties.read(slot, 'parent') !== 0, 'is attached to nothing');
  check(
    (!(status & AWAKE) || motion === DYNAMIC) && (!(status & HAS_TARGET) || motion === KINEMATIC),
    'moves against its role',
  );
  check(mass >= MIN_MASS, 'has no valid mass');
  const sweeps = flags & ANY_SWEEP;
  check((sweeps & (sweeps - 1)) === 0, 'has two modes of continuous collision');
  check(isUnit(Quat.create(...motions.readAll(slot, BODY, 'rotation'))), 'has no unit rotation');
  if (status & HAS_TARGET && !(flags & PLANAR)) {
    check(isUnit(Quat.create(...inputs.readAll(slot, BODY, 'targetRotation'))), 'has no unit target');
  }
  const material = decodeMaterial(properties.readAll(slot, BODY, 'material'));
  check(
    Object.values(material).every((value) => value !== undefined),
    'has no valid material',
  );
  parseMaterial(`collider ${slot}`, material);
}

function checkParents({ properties }: SavedRecords, ids: LiveIds): void {
  // 1 while on the path being followed, and 2 once known to lead to a top.
  const marks = new Uint8Array(properties.count);
  for (let slot = 0; slot < properties.count; slot++) {
    const path: number[] = [];
    for (let at = slot; at !== -1 && marks[at] !== 2; at = properties.read(at, 'parent') - 1) {
      require(marks[at] === 0 &&
        (at === slot || ids.idAt(at) !== undefined), 'collider', slot, 'has no valid parent');
      marks[at] = 1;
      path.push(at);
    }
    for (const at of path) marks[at] = 2;
  }
}

function checkPairs({ properties, pairs, manifolds }: SavedRecords): void {
  const isUsed = new Uint8Array(manifolds.count);
  const keys = new Set<number>();
  const flagsOf = (slot: number): number =>
    slot >= 0 && slot < properties.count ? properties.read(slot, 'flags') : 0;
  for (let slot = 0; slot < pairs.count; slot++) {
    const [a, b, first] = ['a', 'b', 'firstManifold'].map((name) => pairs.read(slot, name)) as [
      number,
      number,
      number,
    ];
    if (pairs.read(slot, 'flags') === 0) {
      require(first === 0, 'pair', slot, 'is free but has contact points');
      continue;
    }
    const key = Math.min(a, b) * properties.count + Math.max(a, b);
    const isValid = a !== b && flagsOf(a) & flagsOf(b) & ACTIVE && !keys.has(key);
    require(Boolean(isValid), 'pair', slot, 'does not join two active colliders');
    keys.add(key);
    for (let at = first; at !== 0; at = manifolds.read(at - 1, 'next')) {
      require(isUsed[at - 1] === 0, 'pair', slot, 'has no valid list of contact points');
      isUsed[at - 1] = 1;
    }
  }
  for (let slot = 0; slot < manifolds.count; slot++) {
    const count = manifolds.read(slot, 'pointCount');
    const isFree = count === 0 && manifolds.read(slot, 'next') === 0;
    require(isUsed[slot] ? count >= 1 && count <= 4 : isFree, 'manifold', slot, `has ${count} points`);
  }
}

export function checkRecords(records: SavedRecords, ids: LiveIds): void {
  const { motions, properties } = records;
  for (let slot = 0; slot < properties.count; slot++) {
    const id = ids.idAt(slot) ?? 0;
    require(properties.read(slot, 'id') === id, 'collider', slot, 'disagrees with the table of ids');
    if (id !== 0) checkCollider(records, slot);
    else
      require((properties.read(slot, 'flags') | motions.read(slot, 'status')) ===
        0, 'collider', slot, 'is free but in use');
  }
  checkParents(records, ids);
  checkPairs(records);
}
