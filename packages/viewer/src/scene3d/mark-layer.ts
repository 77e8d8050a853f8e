import type { Color } from '@orrery/sim-drawer/core';
import { Lines } from '@orrery/three';
import { type Cell, edgesOf, type LinkMark } from '@orrery/toolkit/view';
import { Group, Vector3 } from 'three';
import type { Mark } from '../world/marks.js';
import { boxOnStage, gridToStage } from './grid-layer.js';
import { Pins } from './pins.js';

const ARC_SEGMENTS = 16;

/** A line on the stage. */
export interface Stroke {
  readonly from: Vector3;
  readonly to: Vector3;
  readonly color: Color;
}

function outline({ grid, box, color }: Mark): Stroke[] {
  return edgesOf(boxOnStage(grid, box)).map(([from, to]) => ({ from, to, color }));
}

function centerOf({ grid, voxel }: Cell): Vector3 {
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
  readonly #pins = new Pins();
  #drawn = '';

  constructor() {
    this.object.add(this.#lines, this.#pins.object);
  }

  /** The size of a pixel at a distance of one. */
  setPixelSize(size: number): void {
    this.#pins.setPixelSize(size);
  }

  /** Tells whether the picture has changed. */
  update(marks: readonly Mark[], links: readonly LinkMark[], others: readonly Stroke[]): boolean {
    const strokes = [...marks.flatMap(outline), ...links.flatMap(arch), ...others];
    const positions = strokes.flatMap(({ from, to }) => [...from, ...to]);
    const colors = strokes.flatMap(({ color }) => [...color, ...color].map((channel) => channel / 255));
    const pins = marks.flatMap(({ grid, box, color, label }) =>
      label === undefined ? [] : { label, color, at: centerOf({ grid, voxel: box.min }) },
    );
    const drawn = `${positions} ${colors} ${pins.map(({ label }) => label)}`;
    if (drawn === this.#drawn) return false;
    this.#drawn = drawn;
    this.#pins.set(pins);
    this.#lines.setSegments(positions, Float32Array.from(colors));
    return true;
  }

  dispose(): void {
    this.#lines.dispose();
    this.#pins.set([]);
  }
}
