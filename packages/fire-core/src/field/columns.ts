import { readBits, readFlag, readName, readSigned } from '../words/layout.js';
import {
  cellLayout,
  type EnvironmentWord,
  environmentLayout,
  type MaterialWord,
  materialLayout,
  type PackedCell,
  type TransportWord,
  transportLayout,
} from '../words/words.js';

/** Everything about one cell, unpacked. */
export interface FireCell extends PackedCell, TransportWord, MaterialWord, EnvironmentWord {
  /** The game's own number for the thing that owns the cell, or 0. */
  readonly targetId: number;
}

/** The packed words of a list of cells. */
export interface FireColumns {
  /** `PackedCell`s. */
  readonly cells: Uint16Array;
  /** `TransportWord`s. */
  readonly transport: Uint16Array;
  /** `MaterialWord`s. */
  readonly materials: Uint32Array;
  /** `EnvironmentWord`s. */
  readonly environment: Uint16Array;
  readonly targetIds: Uint32Array;
}

export const columnNames = ['cells', 'transport', 'materials', 'environment', 'targetIds'] as const;
export type ColumnName = (typeof columnNames)[number];

export function columnTypeOf(name: ColumnName): Uint16ArrayConstructor | Uint32ArrayConstructor {
  return name === 'materials' || name === 'targetIds' ? Uint32Array : Uint16Array;
}

export function buildColumns(build: (name: ColumnName) => Uint16Array | Uint32Array): FireColumns {
  return Object.fromEntries(columnNames.map((name) => [name, build(name)])) as unknown as FireColumns;
}

export function createColumns(length: number): FireColumns {
  return buildColumns((name) => new (columnTypeOf(name))(length));
}

// Spelt out, not driven by the layouts: services unpack thousands of cells a tick.
export function unpackCell(columns: FireColumns, index: number): FireCell {
  const cell = columns.cells[index]!;
  const transport = columns.transport[index]!;
  const material = columns.materials[index]!;
  const environment = columns.environment[index]!;
  return {
    fuel: readBits(cell, cellLayout.fuel),
    heat: readBits(cell, cellLayout.heat),
    flammability: readBits(cell, cellLayout.flammability),
    water: readBits(cell, cellLayout.water),
    terrain: readFlag(cell, cellLayout.terrain),
    heatLoss: readBits(cell, cellLayout.heatLoss),
    steam: readBits(transport, transportLayout.steam),
    smoke: readBits(transport, transportLayout.smoke),
    smokeContamination: readBits(transport, transportLayout.smokeContamination),
    ash: readBits(transport, transportLayout.ash),
    ashContamination: readBits(transport, transportLayout.ashContamination),
    burning: readFlag(transport, transportLayout.burning),
    materialClass: readName(material, materialLayout.materialClass),
    burnCapacity: readBits(material, materialLayout.burnCapacity),
    burnHistory: readBits(material, materialLayout.burnHistory),
    ashStrength: readBits(material, materialLayout.ashStrength),
    ashQuality: readName(material, materialLayout.ashQuality),
    contaminationBehavior: readName(material, materialLayout.contaminationBehavior),
    soilContamination: readBits(material, materialLayout.soilContamination),
    windX: readSigned(environment, environmentLayout.windX),
    windY: readSigned(environment, environmentLayout.windY),
    spreadResistance: readBits(environment, environmentLayout.spreadResistance),
    targetId: columns.targetIds[index]!,
  };
}
