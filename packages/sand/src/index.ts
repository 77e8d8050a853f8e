export { Random } from '@orrery/maths';
export type { Checkpoint, Command, Simulation } from '@orrery/runtime';
export type { SandBlast } from './blasts/blasts.js';
export type { SandBody } from './bodies/body.js';
export type { SandBodyChanges, SandBodyId, SandBodyOptions } from './bodies/body-state.js';
export { SAND_CHUNK_SIZE, SandCell } from './cells/cell.js';
export type { SandLayer, SandPoint, SandRect } from './cells/rect.js';
export type { SandConfig } from './config.js';
export type { SandBlueprint } from './edits/blueprint.js';
export type { SandBrush } from './edits/brush.js';
export type {
  SandEditor,
  SandExplosion,
  SandFloodFill,
  SandHeating,
  SandNewParticle,
  SandPainter,
  SandPaste,
  SandThrow,
} from './edits/editor.js';
export { defineEdit, type SandEdit, type ScheduledEdit } from './edits/edits.js';
export type { SandRegionId } from './edits/protection.js';
export type { SandCellVisitor, SandReader, SandShape } from './edits/reader.js';
export type { SandRegion, SandRegionOptions } from './edits/region.js';
export type { SandCircle, SandLine } from './edits/shapes.js';
export { defineBiome, type SandBiome } from './generation/biome.js';
export type { SandCanvas } from './generation/canvas.js';
export { createNoise, type SandNoiseOptions } from './generation/noise.js';
export {
  definePass,
  defineStructure,
  type SandPass,
  type SandSite,
  type SandStructureOptions,
} from './generation/passes.js';
export type {
  SandCollision,
  SandMaterial,
  SandMaterialKind,
  SandMaterialOptions,
} from './materials/material.js';
export type { SandReaction, SandReactionEvent } from './materials/reaction.js';
export { standardMaterials, standardReactions } from './materials/standard.js';
export type { SandWorldOptions } from './options.js';
export type { SandParticles } from './particles/particles.js';
export type { SandLooseSearch, SandPiece, SandPieceMove, SandPieces } from './pieces/api.js';
export type { SandMask, SandPieceOptions } from './pieces/options.js';
export type { SandImmersion, SandPieceId } from './pieces/piece.js';
export type { SandRequest } from './stepping/schedule.js';
export type { SandSplash } from './stepping/stepper.js';
export type { SandChunkStore } from './storage/chunk-store.js';
export type { SandUnloading } from './storage/unloader.js';
export { type SandStats, SandWorld } from './world.js';
