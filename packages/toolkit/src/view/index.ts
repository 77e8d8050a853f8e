// The view half of a plug-in: what it gives the viewer, and the parts to build that from.

export { createScalarPainter } from '@orrery/sim-drawer/core';
export { cornersOf, edgesOf } from './boxes.js';
export { type Brush, createBrush } from './brush.js';
export { boxBetween, dragBox, isInBox } from './cells.js';
export { coalesce } from './coalesce.js';
export { SessionContext, useReading, useSession } from './context.js';
export {
  Absent,
  Button,
  DataText,
  type Fact,
  Facts,
  NumberField,
  ReadoutCard,
  Section,
  Select,
  Slider,
  set,
  Toggle,
  Toggles,
  VectorField,
} from './controls.js';
export { formatCount, formatMilliseconds, formatNumber, formatVector } from './format.js';
export type {
  Cell,
  Grid,
  GridAddition,
  GridOverlay,
  GridView,
  LinkMark,
  Sheet,
  StoredCell,
} from './grids.js';
export type { Drawing, Layer, ObjectRef, Subject } from './layers.js';
export { keepIfSame } from './lists.js';
export type { EngineView, ObjectList, OfMember, Shortcut, View, ViewParts, ViewPlugin } from './plugin.js';
export type { OperationRequest, OperationResult, Selection, ViewSession } from './session.js';
export { rectangleOf, visibleCells } from './sheet.js';
export { resizeCanvas, Surface, zoomOfWheel } from './surface.js';
export type { Cursor, Drag, GridBox, PointerPick, Tool } from './tool.js';
