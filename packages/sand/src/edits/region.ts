import type { SandPoint, SandRect } from '../cells/rect.js';
import { SandHandle } from '../handles.js';
import type { SandBlueprint } from './blueprint.js';
import type { ProtectedRegion } from './protection.js';

/** Give a rectangle to protect it as it is now, or a corner and a blueprint to have that built there. */
export type SandRegionOptions = (SandRect | (SandPoint & { readonly blueprint: SandBlueprint })) & {
  /** Cells a second. Default 60. */
  readonly rate?: number | undefined;
  /** Whether it also empties the cells that the blueprint has empty. Default false. */
  readonly clears?: boolean | undefined;
  /** A name of its own. Its handle goes to the region with this key in a save, whatever id that has. */
  readonly key?: string | undefined;
};

/** A protected region, which grows back toward its blueprint. */
export class SandRegion extends SandHandle<ProtectedRegion> {
  get rect(): SandRect {
    const { state, width, height } = this.link.require('rect');
    return { x: state.x, y: state.y, width, height };
  }

  /** Cells a second. */
  get rate(): number {
    return this.link.require('rate').state.rate;
  }

  /** True once every cell has been found intact since the last change to a chunk that it touches. */
  get isIntact(): boolean {
    return this.link.require('isIntact').isIntact;
  }

  setRate(rate: number): void {
    this.link.run('setRepairRate', { rate });
  }

  /** Ends the protection, and leaves the cells as they are. */
  destroy(): void {
    this.link.run('destroyRegion');
  }
}
