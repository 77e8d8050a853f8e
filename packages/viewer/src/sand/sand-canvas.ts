import type { WorkbenchResult } from '@orrery/workbench';
import { untracked } from '@preact/signals';
import { coalesce } from '../session/activity.js';
import type { Session } from '../session/session.js';
import { Surface } from '../session/surface.js';
import { Camera } from './camera.js';
import { bindSandPointer } from './pointer.js';
import type { SandState } from './state.js';
import type { SandTool } from './tools.js';

const CHUNK_SIZE = 64;
/** Pixels a cell from which one more or less does not show. */
const SHARP_SCALE = 4;
const TORCH = { radius: 110, intensity: 1.2 };

/** Assigning a size clears a canvas and costs time, even if it is the same. */
function resize(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** The sand view. The workbench draws the cells, beside the world, and this only scales its pictures. */
export class SandCanvas {
  readonly #session: Session;
  readonly #state: SandState;
  readonly #surface: Surface;
  readonly #camera: Camera;
  readonly #aim: () => void;
  readonly #texture = document.createElement('canvas');
  readonly #enlarged = document.createElement('canvas');
  #frame: Omit<WorkbenchResult<'readSandFrame'>, 'pixels'> | undefined;
  /** Until the user pans or zooms, the world's home is kept in frame. */
  #isFitted = true;
  #needsInfo = true;
  readonly #read = coalesce(() => this.#readFrame());

  constructor(canvas: HTMLCanvasElement, session: Session, state: SandState) {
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
      void [session.worldVersion.value, state.look.value, state.follows.value];
      void (state.hasTorch.value && state.hover.value);
      this.#refresh();
    });
    surface.watch(() => {
      void [state.hover.value, state.showsAwake.value, (session.tool as SandTool | undefined)?.radius?.()];
      surface.invalidate();
    });
  }

  dispose(): void {
    this.#surface.dispose();
  }

  #refresh(): void {
    untracked(() => void this.#session.activity.during(this.#read));
  }

  async #readFrame(): Promise<void> {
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
    const { info, hover, hasTorch, look } = state;
    if (!info.value) return;
    if (this.#isFitted) camera.fit(info.value.home, info.value.bounds !== undefined);
    this.#aim();
    const rect = camera.cover(info.value.bounds);
    const lights = hasTorch.value && hover.value ? [{ ...hover.value, ...TORCH }] : [];
    const frame = rect && (await session.read({ op: 'readSandFrame', member, rect, lights, ...look.value }));
    if (JSON.stringify(rect) !== JSON.stringify(state.rect.value)) state.rect.value = rect;
    this.#frame = frame;
    if (frame) {
      const { width, height, pixels } = frame;
      resize(this.#texture, width, height);
      this.#texture
        .getContext('2d')!
        .putImageData(new ImageData(pixels as ImageDataArray, width, height), 0, 0);
    }
    this.#surface.invalidate();
  }

  /** Shrinking a sharp enlargement keeps cells both even and crisp. */
  #enlarge(factor: number): HTMLCanvasElement {
    if (factor === 1) return this.#texture;
    const [width, height] = [factor * this.#texture.width, factor * this.#texture.height];
    resize(this.#enlarged, width, height);
    const context = this.#enlarged.getContext('2d')!;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#texture, 0, 0, width, height);
    return this.#enlarged;
  }

  #draw(): void {
    const { canvas, width, height } = this.#surface;
    if (canvas.clientWidth === 0) return;
    const size = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    resize(canvas, size.width, size.height);
    const context = canvas.getContext('2d')!;
    context.resetTransform();
    context.clearRect(0, 0, size.width, size.height);
    const frame = this.#frame;
    if (!frame) return;
    // From the picture's corner, since a canvas has too few digits for places far from the origin.
    const { center, zoom } = this.#camera;
    const scale = zoom * devicePixelRatio;
    const left = Math.round(size.width / 2 + (frame.x - center.x) * scale);
    const top = Math.round(size.height / 2 + (frame.y - center.y) * scale);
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
    const radius = (this.#session.tool as SandTool | undefined)?.radius?.();
    if (!hover || radius === undefined) return;
    context.beginPath();
    context.arc(hover.x - frame.x + 0.5, hover.y - frame.y + 0.5, radius + 0.5, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: '#0008', lineWidth: 3 / zoom }).stroke();
    Object.assign(context, { strokeStyle: '#fff', lineWidth: 1 / zoom }).stroke();
  }
}
