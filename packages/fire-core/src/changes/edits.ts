import { requireArray, requireInteger, requireOptions } from '@orrery/runtime/engine';
import type { ColumnName, FireColumns } from '../field/columns.js';
import { type FireGrid, requireCell } from '../grid.js';
import {
  type MaterialProfile,
  type MaterialSchema,
  profilesOf,
  unknownMaterial,
} from '../materials/schema.js';
import { type BitField, encodeValue, maxOf, readBits, writeBits } from '../words/layout.js';
import {
  cellLayout,
  environmentLayout,
  MaterialWord,
  materialLayout,
  transportLayout,
} from '../words/words.js';
import type { FireChange } from './change.js';

// A change compiles to edits, each of three numbers: the cell, the kind of edit and a value.
export const EDIT_LENGTH = 3;

type Part = Exclude<keyof FireChange, 'cell'>;
type EditKind = readonly [
  part: Part,
  column: ColumnName,
  field: BitField,
  mode?: 'add' | 'raise' | 'release',
];

// In the order in which a change's parts apply. Checkpoints name the kinds, so a new one may go anywhere.
const editKinds: readonly EditKind[] = /* @__PURE__ */ (() =>
  [
    ['material', 'materials', { shift: 0, bits: materialLayout.soilContamination.shift }],
    ['packedCell', 'cells', { shift: 0, bits: 16 }],
    ['addFuel', 'cells', cellLayout.fuel, 'add'],
    ['addHeat', 'cells', cellLayout.heat, 'add'],
    ['addWater', 'cells', cellLayout.water, 'add'],
    ['fuel', 'cells', cellLayout.fuel],
    ['heat', 'cells', cellLayout.heat],
    ['flammability', 'cells', cellLayout.flammability],
    ['water', 'cells', cellLayout.water],
    ['terrain', 'cells', cellLayout.terrain],
    ['heatLoss', 'cells', cellLayout.heatLoss],
    ['steam', 'transport', transportLayout.steam],
    ['smoke', 'transport', transportLayout.smoke],
    ['smokeContamination', 'transport', transportLayout.smokeContamination],
    ['ash', 'transport', transportLayout.ash],
    ['addAsh', 'transport', transportLayout.ash, 'add'],
    ['ashContamination', 'transport', transportLayout.ashContamination],
    ['burnCapacity', 'materials', materialLayout.burnCapacity],
    ['burnHistory', 'materials', materialLayout.burnHistory],
    ['soilContamination', 'materials', materialLayout.soilContamination],
    ['contaminate', 'materials', materialLayout.soilContamination, 'raise'],
    ['windX', 'environment', environmentLayout.windX],
    ['windY', 'environment', environmentLayout.windY],
    ['spreadResistance', 'environment', environmentLayout.spreadResistance],
    ['releaseTargetId', 'targetIds', { shift: 0, bits: 32 }, 'release'],
    ['targetId', 'targetIds', { shift: 0, bits: 32 }],
  ] satisfies EditKind[])();

export const editKindNames: readonly Part[] = /* @__PURE__ */ editKinds.map(([part]) => part);
const changeKeys = /* @__PURE__ */ (() => ['cell' as const, ...editKindNames])();
const PROFILE_PARTS = ['fuel', 'flammability', 'water', 'terrain', 'heatLoss'] as const;

/** The kinds and values of the edits that give a cell this material. */
function editsFor(profile: MaterialProfile): [kind: number, value: number][] {
  const { materialClass, burnCapacity, ashStrength, ashQuality, contaminationBehavior } = profile;
  const word = MaterialWord.pack({
    materialClass,
    burnCapacity,
    ashStrength,
    ashQuality,
    contaminationBehavior,
  });
  return [
    [editKindNames.indexOf('material'), word],
    ...PROFILE_PARTS.map((part): [number, number] => [editKindNames.indexOf(part), Number(profile[part])]),
  ];
}

/** Checks changes from outside, and lists their edits in order. Values are 32-bit signed. */
export function compileChanges(
  operation: string,
  changes: readonly FireChange[],
  grid: FireGrid,
  materials: MaterialSchema,
): number[] {
  requireArray(operation, 'changes', changes);
  const profiles = profilesOf(operation, materials);
  const materialEdits = new Map<string, [number, number][]>();
  const edits: number[] = [];
  for (const change of changes) {
    const cell = requireCell(operation, 'cell', grid, requireOptions(operation, change, changeKeys).cell);
    const { material } = change;
    if (material !== undefined) {
      if (!profiles.has(material)) throw unknownMaterial(operation, material, profiles.keys());
      if (!materialEdits.has(material)) materialEdits.set(material, editsFor(profiles.get(material)!));
      for (const [kind, value] of materialEdits.get(material)!) edits.push(cell, kind, value);
    }
    for (let kind = 1; kind < editKinds.length; kind++) {
      const [part, , field, mode] = editKinds[kind]!;
      const given = change[part];
      if (given === undefined) continue;
      const value =
        mode === 'add'
          ? Math.max(-maxOf(field), Math.min(maxOf(field), requireInteger(operation, part, given)))
          : encodeValue(operation, part, field, given);
      edits.push(cell, kind, value | 0);
    }
  }
  return edits;
}

export function applyEdit(columns: FireColumns, index: number, kind: number, value: number): void {
  const [, name, field, mode] = editKinds[kind]!;
  const column = columns[name];
  const old = readBits(column[index]!, field);
  let next = mode === 'raise' ? Math.max(old, value) : value;
  if (mode === 'add') next = Math.max(0, Math.min(maxOf(field), old + value));
  if (mode === 'release') next = old === value >>> 0 ? 0 : old;
  column[index] = writeBits(column[index]!, field, next);

  // Contamination needs its carrier, and a flame needs fuel and heat.
  const cell = columns.cells[index]!;
  let transport = columns.transport[index]!;
  const { smoke, smokeContamination, ash, ashContamination, burning } = transportLayout;
  if (readBits(transport, smoke) === 0) transport = writeBits(transport, smokeContamination, 0);
  if (readBits(transport, ash) === 0) transport = writeBits(transport, ashContamination, 0);
  if (readBits(cell, cellLayout.fuel) === 0 || readBits(cell, cellLayout.heat) === 0) {
    transport = writeBits(transport, burning, 0);
  }
  columns.transport[index] = transport;
}
