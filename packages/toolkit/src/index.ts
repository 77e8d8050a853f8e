export type { LevelSceneOptions } from './levels/level-scene.js';
export { type Mapping, mapLevel, mapOutlines, type Vocabulary } from './levels/mapping.js';
export type { Piece } from './levels/pieces.js';
export { type Box, box, type Cells, cellsIn, cellsShape, cornersOf, listCells } from './operations/cells.js';
export {
  choose,
  type Operation,
  type Operations,
  type OperationTable,
  refuse,
  refuseField,
  type Shape,
} from './operations/operation.js';
export { type Page, pageOf, pageShape } from './operations/pages.js';
export {
  addLabel,
  type FileResult,
  findMember,
  idOf,
  resolve,
  type Workspace,
  type World,
} from './operations/world.js';
export {
  type EngineKind,
  type GridKind,
  type GridRequest,
  type Meter,
  needs,
  type Probe,
  type SliceRequest,
} from './plugins/engine-kind.js';
export {
  type Frame,
  type FrameReader,
  type FrameRequest,
  type GridFrame,
  type GridFrames,
  isSameArray,
  type Revisions,
  remembered,
} from './plugins/frames.js';
export {
  type Assembly,
  type EngineSpec,
  engineSpec,
  inField,
  type LevelledSpec,
  levelReference,
  type MemberKind,
  type MemberPlan,
  planLevel,
} from './plugins/member-kind.js';
export type { FileFormat, Host, LevelKind, Plugin } from './plugins/plugin.js';
export type {
  CommandHost,
  EngineReport,
  Figure,
  ReportOptions,
  Terminal,
  ToolCommand,
} from './reports/report.js';
export { formatNumber, mapRowsOf, paint, plain, RESET } from './reports/text.js';
export { attempt } from './scenes/attempt.js';
export type { OptionDefinition, OptionTable } from './scenes/options.js';
export type { Scene, SceneOptions } from './scenes/scene.js';
export type { CellPosition, MemberTarget, Point, Reference } from './shapes.js';
