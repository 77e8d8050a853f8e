export type {
  CellAddress,
  FireChange,
  FireField,
  FireSimulator,
  Footprint,
  Int3,
  MaterialSchema,
  TargetKind,
  Wind,
} from '@orrery/fire-core';
export type { Vec3 } from '@orrery/maths';
export type {
  CommandDefinition,
  EffectDefinition,
  StackAccess,
  SystemDefinition,
  Table,
} from '@orrery/runtime';
export {
  type Ash,
  type AshOptions,
  type AshState,
  type AshStatus,
  defineAsh,
  type WaterTaint,
} from './consequences/ash.js';
export {
  type BurnDamage,
  type BurnDamageOptions,
  type BurnDamageState,
  type BurnDescriptor,
  type BurnEvent,
  type BurnRegistration,
  type BurnTarget,
  defineBurnDamage,
} from './consequences/burn-damage.js';
export {
  type Contamination,
  type ContaminationLevels,
  type ContaminationOptions,
  type ContaminationReport,
  type ContaminationState,
  defineContamination,
} from './consequences/contamination.js';
export {
  defineStoredGoods,
  type Inventory,
  type StoredGoods,
  type StoredGoodsOptions,
  type StoredGoodsState,
} from './consequences/stored-goods.js';
export {
  type Creature,
  defineExposure,
  type Exposure,
  type ExposureOptions,
  type ExposureState,
} from './creatures/exposure.js';
export type { Hazard } from './creatures/hazards.js';
export type { CreatureCondition, ExposureLimits, ExposureSeverity } from './creatures/progression.js';
export {
  defineRareIgnition,
  type IgnitionCandidate,
  type RareIgnition,
  type RareIgnitionOptions,
  type RareIgnitionState,
} from './inputs/rare-ignition.js';
export {
  type Defense,
  defineSuppression,
  type Suppression,
  type SuppressionState,
} from './inputs/suppression.js';
export {
  type Appraisal,
  type ResourceAmounts,
  ResourceCatalog,
  type ResourceFuel,
} from './mapping/catalog.js';
export {
  type CellMapper,
  type CellMapperOptions,
  type CellMapperState,
  defineCellMapper,
} from './mapping/cell-mapper.js';
export { type Mapping, type MappingOptions, mapCells } from './mapping/map-cells.js';
export type { CellSource, MappingCounters } from './mapping/sources.js';
export {
  type Alert,
  type AlertKind,
  type Alerts,
  type AlertsOptions,
  type AlertsState,
  defineAlerts,
} from './presentation/alerts.js';
export type { RegionKind } from './presentation/tiles.js';
export {
  type RegionPresenter,
  type VisualRegion,
  type VisualRegionCounters,
  VisualRegions,
  type VisualRegionsOptions,
} from './presentation/visual-regions.js';
export type { FireService, FireServiceOptions, FireServiceState } from './service.js';
