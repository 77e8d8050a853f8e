import {
  type AshQuality,
  ashQualities,
  type ContaminationBehavior,
  contaminationBehaviors,
  type MaterialClass,
  materialClasses,
} from '../materials/names.js';
import { createCodec, type Layout, type WordCodec } from './layout.js';

/** The 16-bit cell: what can burn, and how hot and wet it is. */
export interface PackedCell {
  /** 0 to 15. */
  readonly fuel: number;
  /** 0 to 15. */
  readonly heat: number;
  /** 0 to 3. */
  readonly flammability: number;
  /** 0 to 3. A cell at 3 cannot burn. */
  readonly water: number;
  /** Whether the cell is solid, be it rock or fuel. Smoke, steam and ash do not enter it. */
  readonly terrain: boolean;
  /** 0 to 7: how fast the cell cools. */
  readonly heatLoss: number;
}

/** The 16 bits of what fire gives off. Amounts and contamination levels run from 0 to 7. */
export interface TransportWord {
  readonly steam: number;
  readonly smoke: number;
  readonly smokeContamination: number;
  readonly ash: number;
  readonly ashContamination: number;
  /** Only the rules set it. To start a fire, add heat. */
  readonly burning: boolean;
}

/** What a cell is made of, and what fire has done to it. */
export interface MaterialWord {
  readonly materialClass: MaterialClass;
  /** 0 to 15: the fuel of the whole material. */
  readonly burnCapacity: number;
  /** 0 to 15: the fuel that fire has taken. */
  readonly burnHistory: number;
  /** 0 to 15: sixteenths of a unit of ash for each unit of fuel. */
  readonly ashStrength: number;
  readonly ashQuality: AshQuality;
  readonly contaminationBehavior: ContaminationBehavior;
  /** 0 to 7, for whatever fills the cell: soil, fuel or water. Fire never lowers it. */
  readonly soilContamination: number;
}

/** Local conditions, such as those of fans and berms. */
export interface EnvironmentWord {
  /** Metres a second, -15 to 15, added to the world's wind. */
  readonly windX: number;
  readonly windY: number;
  /** Fifteenths of the heat from outside that the cell turns away. At 15 it is a firebreak. */
  readonly spreadResistance: number;
}

export const cellLayout: Layout<PackedCell> = {
  fuel: { shift: 0, bits: 4 },
  heat: { shift: 4, bits: 4 },
  flammability: { shift: 8, bits: 2 },
  water: { shift: 10, bits: 2 },
  terrain: { shift: 12, bits: 1, isFlag: true },
  heatLoss: { shift: 13, bits: 3 },
};

export const transportLayout: Layout<TransportWord> = {
  steam: { shift: 0, bits: 3 },
  smoke: { shift: 3, bits: 3 },
  smokeContamination: { shift: 6, bits: 3 },
  ash: { shift: 9, bits: 3 },
  ashContamination: { shift: 12, bits: 3 },
  burning: { shift: 15, bits: 1, isFlag: true },
};

export const materialLayout: Layout<MaterialWord> = {
  materialClass: { shift: 0, bits: 8, names: materialClasses },
  burnCapacity: { shift: 8, bits: 4 },
  burnHistory: { shift: 12, bits: 4 },
  ashStrength: { shift: 16, bits: 4 },
  ashQuality: { shift: 20, bits: 2, names: ashQualities },
  contaminationBehavior: { shift: 22, bits: 3, names: contaminationBehaviors },
  soilContamination: { shift: 25, bits: 3 },
};

export const environmentLayout: Layout<EnvironmentWord> = {
  windX: { shift: 0, bits: 5, isSigned: true },
  windY: { shift: 5, bits: 5, isSigned: true },
  spreadResistance: { shift: 10, bits: 4 },
};

/** Open air: nothing but the greatest heat loss. */
export const EMPTY_CELL = 0xe000;

export const PackedCell: WordCodec<PackedCell> = /* @__PURE__ */ createCodec('PackedCell', cellLayout);
export const TransportWord: WordCodec<TransportWord> = /* @__PURE__ */ createCodec(
  'TransportWord',
  transportLayout,
);
export const MaterialWord: WordCodec<MaterialWord> = /* @__PURE__ */ createCodec(
  'MaterialWord',
  materialLayout,
);
export const EnvironmentWord: WordCodec<EnvironmentWord> = /* @__PURE__ */ createCodec(
  'EnvironmentWord',
  environmentLayout,
);
