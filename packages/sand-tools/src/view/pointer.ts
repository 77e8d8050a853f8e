import { type Surface, type ViewSession, zoomOfWheel } from '@orrery/toolkit/view';
import type { Camera } from './camera.js';
import type { Point, SandState } from './state.js';
import type { SandTool, Stroke } from './tool.js';

interface Parts {
  readonly session: ViewSession;
  readonly state: SandState;
  readonly surface: Surface;
  readonly camera: Camera;
  /** Called after the user has panned or zoomed. */
  onMove(): void;
}

const pixelOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });
const middleOf = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const gapOf = (a: Point, b: Point): number => Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));

/**
 * The main button uses the tool, any other pans, and the wheel or two fingers zoom. Returns the function to call when
 * the camera has moved under a resting pointer.
 */
export function bindSandPointer({ session, state, surface, camera, onMove }: Parts): () => void {
  const { canvas, signal } = surface;
  /** The pointers that are down, by id. */
  const pressed = new Map<number, Point>();
  let stroke: Stroke | undefined;
  let isPanning = false;
  let resting: Point | undefined;

  async function pickMaterial(cell: Point): Promise<void> {
    const [sample] =
      (await session.read({ op: 'sampleSand', member: state.member, positions: [cell] }))?.cells ?? [];
    const name = [sample?.material, sample?.background].find((each) =>
      state.materials.some(({ name }) => name === each),
    );
    if (name !== undefined) state.materialName.value = name;
  }

  function press(event: PointerEvent): void {
    // The middle button would otherwise start the browser's own scrolling.
    if (event.button === 1) event.preventDefault();
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    const tool = session.tool as SandTool | undefined;
    const cell = camera.toCell(pixelOf(event));
    stroke = undefined;
    isPanning = event.button !== 0 || pressed.size > 1 || !tool?.begin;
    if (isPanning) return;
    if (event.altKey) void pickMaterial(cell);
    else stroke = tool!.begin!(cell) ?? undefined;
  }

  function move(event: PointerEvent): void {
    const pixel = pixelOf(event);
    const last = pressed.get(event.pointerId);
    if (last) pressed.set(event.pointerId, pixel);
    if (last && isPanning) {
      const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
      camera.hold(camera.toWorld(middleOf(last, other ?? last)), middleOf(pixel, other ?? pixel));
      if (other) camera.zoomAt(middleOf(pixel, other), gapOf(pixel, other) / gapOf(last, other));
      onMove();
    }
    resting = pixel;
    aim();
  }

  function aim(): void {
    if (!resting) return;
    const cell = camera.toCell(resting);
    const before = state.hover.peek();
    if (cell.x !== before?.x || cell.y !== before.y) state.hover.value = cell;
    stroke?.move(cell);
  }

  function release({ pointerId }: PointerEvent): void {
    pressed.delete(pointerId);
    stroke = undefined;
  }

  function zoom(event: WheelEvent): void {
    event.preventDefault();
    camera.zoomAt(pixelOf(event), zoomOfWheel(event));
    onMove();
  }

  function leave(): void {
    state.hover.value = resting = undefined;
  }

  canvas.addEventListener('pointerdown', press, { signal });
  canvas.addEventListener('pointermove', move, { signal });
  canvas.addEventListener('lostpointercapture', release, { signal });
  canvas.addEventListener('pointerleave', leave, { signal });
  canvas.addEventListener('wheel', zoom, { signal, passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  let tick: number | undefined;
  surface.watch(() => {
    const now = session.project.value?.tick;
    // Apart from this effect, which must not depend on what a stroke reads.
    if (now !== tick && stroke) queueMicrotask(() => stroke?.pour?.());
    tick = now;
  });
  return aim;
}
