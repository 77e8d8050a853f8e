import type { FireSimulator } from '@orrery/fire-core';
import { requireNumber } from '@orrery/runtime/engine';
import {
  createFirePainter,
  type FireChunk,
  type FirePainterOptions,
  splitFireField,
} from '@orrery/sim-drawer';
import { Group, type ShaderMaterial } from 'three';
import { createVoxelMaterial } from '../voxels/material.js';
import { VoxelMeshes } from '../voxels/meshes.js';
import { standUpright } from '../voxels/upright.js';
import { FireSprites } from './sprites.js';

export interface FireObjectOptions extends FirePainterOptions {
  /** Metres. Default 1. */
  readonly cellSize?: number | undefined;
  /** False draws only flames, smoke and steam, over scenery of your own. Default true. */
  readonly showsCells?: boolean | undefined;
}

/** A fire's flames, smoke and steam, and its cells as voxels, in metres with y up. */
export class FireObject extends Group {
  readonly sprites: FireSprites = new FireSprites();
  readonly #fire: FireSimulator;
  readonly #material: ShaderMaterial = createVoxelMaterial();
  readonly #cells: VoxelMeshes<FireChunk> | undefined;
  readonly #unsubscribe: () => void;
  #chunks: readonly FireChunk[] = [];
  /** Undefined after a restore. Cells change only in ticks and restores. */
  #shownTick: number | undefined;

  constructor(fire: FireSimulator, options: FireObjectOptions = {}) {
    super();
    const cellSize = requireNumber('FireObject', 'cellSize', options.cellSize ?? 1, Number.MIN_VALUE);
    const grid = new Group().add(this.sprites);
    if (options.showsCells ?? true) {
      this.#cells = new VoxelMeshes({ painter: createFirePainter(options) }, () => this.#material);
      grid.add(this.#cells);
    }
    standUpright(grid, cellSize);
    this.add(grid);
    this.#fire = fire;
    this.#unsubscribe = fire.onRestored(() => {
      this.#shownTick = undefined;
    });
    this.update();
  }

  /** Call it once a frame. It does nothing until the fire has ticked or been restored. */
  update(): void {
    if (this.#shownTick === this.#fire.tickCount) return;
    this.#shownTick = this.#fire.tickCount;
    this.#chunks = splitFireField(this.#fire.captureField(), this.#chunks);
    this.sprites.setChunks(this.#chunks);
    this.#cells?.showChunks(this.#chunks);
  }

  override dispose(): void {
    super.dispose();
    this.#unsubscribe();
    for (const part of [this.sprites, this.#cells, this.#material]) part?.dispose();
  }
}
