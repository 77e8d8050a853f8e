import type { SandRect, SandWorld } from '@orrery/sand';
import { type SandPicture, SandRenderer, type SandView } from '@orrery/sand/render';
import { remembered } from '@orrery/toolkit';
import { encode } from 'fast-png';

/** What is shown of a world that is endless, or too large to show whole. */
const HOME_SIZE = { width: 480, height: 270 };
const MAX_HOME_SIDE = 1024;
const PNG_TARGET = 1400;
const MAX_LAMPS = 256;

/** Where to look first: at the bounds, or else round the first body, or else round the origin. */
export function homeOf({ bounds, bodies: [body] }: SandWorld): SandRect {
  const span = (axis: 'x' | 'y', side: 'width' | 'height'): [start: number, length: number] => {
    if (bounds && bounds[side] <= MAX_HOME_SIDE) return [bounds[axis], Math.max(1, bounds[side])];
    const length = HOME_SIZE[side];
    const start = Math.round((body ? body[axis] + body[side] / 2 : 0) - length / 2);
    return [
      bounds ? Math.max(bounds[axis], Math.min(bounds[axis] + bounds[side] - length, start)) : start,
      length,
    ];
  };
  const [[x, width], [y, height]] = [span('x', 'width'), span('y', 'height')];
  return { x, y, width, height };
}

const renderers = /* @__PURE__ */ new WeakMap<SandWorld, SandRenderer>();

/** Lets a world's later pictures show the waves of what falls from now on. */
export function watchSand(world: SandWorld): SandRenderer {
  return remembered(renderers, world, () => new SandRenderer(world));
}

/** A host's world outlives its project, and must not go on reporting splashes. */
export function unwatchSand(world: SandWorld): void {
  renderers.get(world)?.dispose();
  renderers.delete(world);
}

/** With `lamps`, each body carries a light. */
export function drawSand(
  world: SandWorld,
  { lamps = true, lights = [], ...view }: SandView & { readonly lamps?: boolean | undefined },
): SandPicture {
  const carried = (lamps ? world.bodies.slice(0, MAX_LAMPS) : []).map((body) => ({
    x: body.x + body.width / 2,
    y: body.smoothY + body.height / 4,
  }));
  return watchSand(world).draw({ ...view, lights: [...lights, ...carried] });
}

export const zoomFor = ({ width, height }: SandRect): number =>
  Math.max(1, Math.min(8, Math.floor(PNG_TARGET / Math.max(width, height))));

/** A PNG with `zoom` pixels along each side of a cell. */
export function encodeSand({ width, height, pixels }: SandPicture, zoom: number): Uint8Array {
  const cells = new Uint32Array(pixels.buffer, pixels.byteOffset, width * height);
  const stride = width * zoom;
  const enlarged = new Uint32Array(stride * height * zoom).map(
    (_, at) => cells[Math.floor(at / stride / zoom) * width + Math.floor((at % stride) / zoom)]!,
  );
  return encode({ width: stride, height: height * zoom, data: new Uint8Array(enlarged.buffer), channels: 4 });
}
