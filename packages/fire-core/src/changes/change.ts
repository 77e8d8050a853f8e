import type { CellAddress } from '../grid.js';

/**
 * An edit of one cell. Its parts apply in the order in which they are listed here. A value outside its field's range is
 * refused; an `add…` may be negative, and stops at the ends of the range.
 */
export interface FireChange {
  readonly cell: CellAddress;
  /**
   * A material's name. The cell takes its profile and a clean burn history, and keeps its heat and contamination.
   *
   * It also keeps its target id.
   */
  readonly material?: string | undefined;
  /** A whole `PackedCell`. */
  readonly packedCell?: number | undefined;
  readonly addFuel?: number | undefined;
  readonly addHeat?: number | undefined;
  readonly addWater?: number | undefined;
  readonly fuel?: number | undefined;
  readonly heat?: number | undefined;
  readonly flammability?: number | undefined;
  readonly water?: number | undefined;
  readonly terrain?: boolean | undefined;
  readonly heatLoss?: number | undefined;
  readonly steam?: number | undefined;
  readonly smoke?: number | undefined;
  /** Has no effect on a cell without smoke. */
  readonly smokeContamination?: number | undefined;
  readonly ash?: number | undefined;
  readonly addAsh?: number | undefined;
  /** Has no effect on a cell without ash. */
  readonly ashContamination?: number | undefined;
  readonly burnCapacity?: number | undefined;
  readonly burnHistory?: number | undefined;
  readonly soilContamination?: number | undefined;
  /** Raises `soilContamination` to this level, and never lowers it. */
  readonly contaminate?: number | undefined;
  readonly windX?: number | undefined;
  readonly windY?: number | undefined;
  readonly spreadResistance?: number | undefined;
  /** Sets `targetId` to 0 only if it is this one, so that it cannot disown a successor queued earlier. */
  readonly releaseTargetId?: number | undefined;
  readonly targetId?: number | undefined;
}
