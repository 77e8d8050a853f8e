import type { Color } from '@orrery/sim-drawer';
import { Group, SRGBColorSpace, Color as ThreeColor, Vector3 } from 'three';
import type { Cell } from '../tools/tool.js';
import type { LinkMark, Mark } from '../world/marks.js';
import { cornersOf } from './camera-rig.js';
import { boxOnStage, gridToStage } from './grid-layer.js';
import { Lines } from './lines.js';

const ARC_SEGMENTS = 16;

/** A line on the stage. */
export interface Stroke {
  readonly from: Vector3;
  readonly to: Vector3;
  readonly color: Color;
}

/** The twelve edges of a box. */
function outline({ grid, box, color }: Mark): Stroke[] {
  const corners = cornersOf(boxOnStage(grid, box));
  return corners.flatMap((from, bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => ({ from, to: corners[bits | bit]!, color })),
  );
}

export function centerOf({ grid, voxel }: Cell): Vector3 {
  return new Vector3().copy(voxel).addScalar(0.5).applyMatrix4(gridToStage(grid));
}

function arch({ ends, color }: LinkMark): Stroke[] {
  const [first, second] = [centerOf(ends[0]), centerOf(ends[1])];
  const rise = new Vector3(0, first.distanceTo(second), 0);
  const at = (share: number): Vector3 =>
    first
      .clone()
      .lerp(second, share)
      .addScaledVector(rise, share * (1 - share));
  return Array.from({ length: ARC_SEGMENTS }, (_, step) => ({
    from: at(step / ARC_SEGMENTS),
    to: at((step + 1) / ARC_SEGMENTS),
    color,
  }));
}

/** Cursors, selections, probes and links, drawn through whatever is in front of them. */
export class MarkLayer {
  readonly object: Group = new Group();
  readonly #lines = new Lines({ vertexColors: true, depthTest: false });
  #drawn = '';

  constructor() {
    this.object.add(this.#lines.object);
  }

  /** Tells whether the picture has changed. */
  update(marks: readonly Mark[], links: readonly LinkMark[], others: readonly Stroke[]): boolean {
    const strokes = [...marks.flatMap(outline), ...links.flatMap(arch), ...others];
    const positions = strokes.flatMap(({ from, to }) => [...from, ...to]);
    const colors = strokes.flatMap(({ color: [red, green, blue] }) => {
      const linear = new ThreeColor().setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);
      return [...linear, ...linear];
    });
    const drawn = `${positions} ${colors}`;
    if (drawn === this.#drawn) return false;
    this.#drawn = drawn;
    this.#lines.set(positions, Float32Array.from(colors));
    return true;
  }

  dispose(): void {
    this.#lines.dispose();
  }
}
