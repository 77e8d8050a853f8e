import { coalesce, resizeCanvas, Surface, type ViewSession } from '@orrery/toolkit/view';
import { untracked } from '@preact/signals';
import { Camera } from './camera.js';
import { bindSandPointer } from './pointer.js';
import type { SandState } from './state.js';
import type { SandTool } from './tool.js';

const CHUNK_SIZE = 64;
/** Pixels a cell from which one more or less does not show. */
const SHARP_SCALE = 4;

/** The sand view. The workbench draws the cells, beside the world, and this only scales its pictures. */
export class SandCanvas {
  readonly #session: ViewSession;
  readonly #state: SandState;
  readonly #surface: Surface;
  readonly #camera: Camera;
  readonly #aim: () => void;
  readonly #texture = document.createElement('canvas');
  readonly #enlarged = document.createElement('canvas');
  /** Until the user pans or zooms, the world's home is kept in frame. */
  #isFitted = true;
  #needsInfo = true;
  readonly #place = coalesce(() => this.#placeCamera());

  constructor(canvas: HTMLCanvasElement, session: ViewSession, state: SandState) {
    const surface = new Surface(
      canvas,
      session,
      () => this.#draw(),
      () => this.#refresh(),
    );
    this.#session = session;
    this.#state = state;
    this.#surface = surface;
    this.#camera = new Camera(surface);
    const onMove = (): void => {
      this.#isFitted = false;
      surface.invalidate();
      this.#refresh();
    };
    this.#aim = bindSandPointer({ session, state, surface, camera: this.#camera, onMove });
    surface.watch(() => {
      void [session.projectId.value, state.member, session.display.fitCount.value];
      this.#isFitted = this.#needsInfo = true;
      this.#refresh();
    });
    surface.watch(() => {
      if (state.follows.value && session.worldVersion.value) this.#refresh();
    });
    surface.watch(() => {
      if (!state.picture.value) return;
      const { width, height, pixels } = state.picture.value;
      resizeCanvas(this.#texture, width, height);
      this.#texture
        .getContext('2d')!
        .putImageData(new ImageData(pixels as ImageDataArray, width, height), 0, 0);
      surface.invalidate();
    });
    surface.watch(() => {
      const tool = session.tool as SandTool | undefined;
      void [state.hover.value, state.showsAwake.value, tool?.radius?.(), tool?.outlines?.()];
      surface.invalidate();
    });
  }

  dispose(): void {
    this.#surface.dispose();
  }

  #refresh(): void {
    untracked(() => void this.#session.activity.during(this.#place));
  }

  /** The next frame brings the picture of the cells that are then in view. */
  async #placeCamera(): Promise<void> {
    const [session, state, camera] = [this.#session, this.#state, this.#camera];
    const { member } = state;
    if (member === undefined || this.#surface.canvas.clientWidth === 0) return;
    if (this.#needsInfo || state.follows.value) {
      const isNew = this.#needsInfo;
      this.#needsInfo = false;
      const info = await session.read({ op: 'getSand', member });
      if (isNew) state.info.value = info;
      const { home } = info ?? {};
      if (home && !isNew) {
        this.#isFitted = false;
        camera.center = { x: home.x + home.width / 2, y: home.y + home.height / 2 };
      }
    }
    const { info } = state;
    if (!info.value) return;
    if (this.#isFitted) camera.fit(info.value.home, info.value.bounds !== undefined);
    this.#aim();
    const rect = camera.cover(info.value.bounds);
    if (JSON.stringify(rect) !== JSON.stringify(state.rect.value)) state.rect.value = rect;
    if (!state.follows.value) this.#surface.invalidate();
  }

  /** Shrinking a sharp enlargement keeps cells both even and crisp. */
  #enlarge(factor: number): HTMLCanvasElement {
    if (factor === 1) return this.#texture;
    const [width, height] = [factor * this.#texture.width, factor * this.#texture.height];
    resizeCanvas(this.#enlarged, width, height);
    const context = this.#enlarged.getContext('2d')!;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#texture, 0, 0, width, height);
    return this.#enlarged;
  }

  #draw(): void {
    const { canvas } = this.#surface;
    if (canvas.clientWidth === 0) return;
    const context = this.#surface.clear();
    const frame = this.#state.rect.value && this.#state.picture.value;
    if (!frame) return;
    // From the picture's corner, since a canvas has too few digits for places far from the origin.
    const { center, zoom } = this.#camera;
    const scale = zoom * devicePixelRatio;
    const left = Math.round(canvas.width / 2 + (frame.x - center.x) * scale);
    const top = Math.round(canvas.height / 2 + (frame.y - center.y) * scale);
    context.setTransform(scale, 0, 0, scale, left, top);
    context.imageSmoothingEnabled = scale < SHARP_SCALE && !Number.isInteger(scale);
    context.drawImage(
      context.imageSmoothingEnabled ? this.#enlarge(Math.ceil(scale)) : this.#texture,
      0,
      0,
      frame.width,
      frame.height,
    );

    context.lineWidth = 1 / zoom;
    context.strokeStyle = '#62b4f0';
    for (const { x, y } of this.#state.showsAwake.value ? frame.awakeChunks : [])
      context.strokeRect(x * CHUNK_SIZE - frame.x, y * CHUNK_SIZE - frame.y, CHUNK_SIZE, CHUNK_SIZE);
    const hover = this.#state.hover.value;
    const tool = this.#session.tool as SandTool | undefined;
    const radius = tool?.radius?.();
    context.beginPath();
    for (const { x, y, width, height } of tool?.outlines?.() ?? [])
      context.rect(x - frame.x, y - frame.y, width, height);
    if (hover && radius !== undefined)
      context.arc(hover.x - frame.x + 0.5, hover.y - frame.y + 0.5, radius + 0.5, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: '#0008', lineWidth: 3 / zoom }).stroke();
    Object.assign(context, { strokeStyle: '#fff', lineWidth: 1 / zoom }).stroke();
  }
}
