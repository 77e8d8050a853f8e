import type { AtmosChunk, AtmosSimulation, ChunkSnapshot } from '@orrery/api';
import { requireNumber } from '@orrery/runtime/engine';
import { createGasPainter, type GasChunk, type GasPainterOptions } from '@orrery/sim-drawer';
import { Group, type ShaderMaterial } from 'three';
import { createVoxelMaterial } from '../voxels/material.js';
import { VoxelMeshes } from '../voxels/meshes.js';
import { standUpright } from '../voxels/upright.js';

/** Unless `filter` says otherwise, only voxels that hold gas are drawn, since a game has walls of its own. */
export interface GasObjectOptions extends GasPainterOptions {
  /** From 0 to 1. Default 0.4. */
  readonly opacity?: number | undefined;
}

/** A gas simulation as coloured voxels, in metres with y up. */
export class GasObject extends Group {
  readonly #simulation: AtmosSimulation;
  readonly #meshes: VoxelMeshes<GasChunk>;
  readonly #material: ShaderMaterial;
  readonly #snapshots = new WeakMap<AtmosChunk, ChunkSnapshot>();

  constructor(simulation: AtmosSimulation, options: GasObjectOptions = {}) {
    super();
    const opacity = requireNumber('GasObject', 'opacity', options.opacity ?? 0.4, 0, 1);
    const filter = { showsWalls: false, showsVacuum: false, ...options.filter };
    const painter = createGasPainter({ ...options, filter });
    this.#simulation = simulation;
    this.#material = createVoxelMaterial({ opacity, givesWay: true });
    this.#meshes = new VoxelMeshes({ painter, isRelief: simulation.isFlat }, () => this.#material);
    this.add(this.#meshes);
    this.update();
  }

  /** Call it once a frame. Only the chunks that have changed are read again. */
  update(): void {
    const simulation = this.#simulation;
    const chunks = simulation.isDisposed ? [] : simulation.chunks.map((chunk) => this.#snapshotOf(chunk));
    if (chunks.length > 0) standUpright(this.#meshes, Math.cbrt(simulation.config.voxelVolume));
    this.#meshes.showChunks(chunks);
  }

  override dispose(): void {
    super.dispose();
    this.#meshes.dispose();
    this.#material.dispose();
  }

  #snapshotOf(chunk: AtmosChunk): ChunkSnapshot {
    const old = this.#snapshots.get(chunk);
    if (old?.revision === chunk.revision && old.isAwake === chunk.isAwake) return old;
    const fresh = this.#simulation.getChunkSnapshot(chunk);
    this.#snapshots.set(chunk, fresh);
    return fresh;
  }
}
