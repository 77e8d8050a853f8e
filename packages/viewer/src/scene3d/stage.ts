import type { MaterialOfChunk } from '@orrery/three';
import { cornersOf, type Drawing, Surface } from '@orrery/toolkit/view';
import {
  Box3,
  DirectionalLight,
  Group,
  HemisphereLight,
  type Plane,
  Scene,
  Vector3,
  WebGLRenderer,
} from 'three';
import type { Session } from '../session/session.js';
import { bindPointer } from '../tools/pointer.js';
import { listLinkMarks, listMarks } from '../world/marks.js';
import { CameraRig } from './camera-rig.js';
import { clipObjects, planesOfCut, voxelsAround } from './cut-away.js';
import { boxOnStage, GridLayer } from './grid-layer.js';
import { MarkLayer } from './mark-layer.js';
import { chooseFinishes } from './outlines.js';
import { createPicker } from './picking.js';
import { createVoxelMaterials } from './voxel-material.js';

// What a frame may spend on chunks before it leaves the rest to the next.
const UPLOAD_MILLISECONDS = 6;
// Where drawing itself is slow, as in software, a frame does more, or a large scene would take minutes to appear.
const SLOW_FRAME_SHARE = 0.3;
const MOST_UPLOAD_MILLISECONDS = 60;
const UPLOAD_BYTES = 4 * 2 ** 20;

const BACKGROUND = 0x0f1118;

function dropMissing(
  layers: Map<string, Pick<Drawing, 'object' | 'dispose'>>,
  keys: readonly string[],
): void {
  for (const [key, layer] of layers) {
    if (keys.includes(key)) continue;
    layer.object.removeFromParent();
    layer.dispose();
    layers.delete(key);
  }
}

/** The 3D view. Signals only mark it stale; a frame then brings the layers up to date and draws them. */
export class Stage {
  readonly #session: Session;
  readonly #surface: Surface;
  readonly #renderer: WebGLRenderer;
  readonly #rig: CameraRig;
  readonly #scene = new Scene();
  readonly #sun = new DirectionalLight(0xffffff, 1.8);
  readonly #objectRoot = new Group();
  readonly #grids = new Map<string, GridLayer>();
  readonly #drawings = new Map<string, Drawing>();
  readonly #marks = new MarkLayer();
  readonly #materials = { filled: createVoxelMaterials(true), sparse: createVoxelMaterials(false) };
  #cutPlanes: Plane[] = [];
  #needsRender = true;
  #isStale = true;
  #engines: unknown;
  #needsFit = true;
  #lastFrameEnd = 0;
  /** Until the user moves the camera, a resize frames the world again. */
  #isFitted = false;
  #fittedProject: number | undefined;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext, session: Session) {
    const { display } = session;
    this.#session = session;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.setClearColor(BACKGROUND);
    this.#renderer.localClippingEnabled = true;
    this.#surface = new Surface(
      canvas,
      session,
      () => this.#frame(),
      () => this.#resize(),
    );
    this.#rig = new CameraRig(canvas, () => {
      this.#isFitted = false;
      this.#redraw();
    });
    this.#scene.add(
      new HemisphereLight(0xffffff, 0x59607a, 1.5),
      this.#sun,
      this.#objectRoot,
      this.#marks.object,
    );
    this.#resize();

    const { signal } = this.#surface;
    const pickable = {
      camera: this.#rig.camera,
      grids: this.#grids,
      drawings: this.#drawings,
      objectRoot: this.#objectRoot,
      cutPlanes: () => this.#cutPlanes,
    };
    bindPointer(canvas, session, createPicker(canvas, session, pickable), signal);
    canvas.addEventListener('webglcontextrestored', () => this.#redraw(), { signal });
    this.#surface.watch(() => this.#updateMarks());
    this.#surface.watch(() => this.#rig.setButtons(!session.tool?.press, session.isPlanar));
    this.#surface.watch(() => {
      void display.fitCount.value;
      this.#needsFit = true;
      this.#redraw();
    });
  }

  dispose(): void {
    this.#surface.dispose();
    dropMissing(this.#grids, []);
    dropMissing(this.#drawings, []);
    for (const part of [
      ...Object.values(this.#materials).flatMap(Object.values),
      this.#marks,
      this.#rig,
      this.#renderer,
    ])
      part.dispose();
    // A page may have only a few contexts, and collection is slow to free one.
    this.#renderer.forceContextLoss();
  }

  #redraw(): void {
    this.#needsRender = true;
    this.#surface.invalidate();
  }

  #resize(): void {
    const { width, height, canvas } = this.#surface;
    if (canvas.clientWidth === 0) return;
    const ratio = Math.min(2, devicePixelRatio);
    this.#renderer.setDrawingBufferSize(width, height, ratio);
    this.#rig.setAspect(width / height);
    this.#marks.setPixelSize(1 / this.#rig.pixelsPerUnit(height));
    this.#needsFit ||= this.#isFitted;
    this.#needsRender = true;
  }

  #updateMarks(): void {
    const session = this.#session;
    const cursor = session.cursor.value;
    const onStage = (point: { x: number; y: number; z: number }): Vector3 =>
      this.#objectRoot.localToWorld(new Vector3().copy(point));
    const aim =
      cursor && 'from' in cursor
        ? [{ from: onStage(cursor.from), to: onStage(cursor.to), color: [255, 255, 255] as const }]
        : [];
    if (this.#marks.update(listMarks(session), listLinkMarks(session), aim)) this.#redraw();
  }

  #updateLayers(): void {
    const { display, engines, isPlanar, stats } = this.#session;
    const grids = this.#session.grids.all.value;
    const finishOf = chooseFinishes(grids, display.focus.value, display.hasOutlines.value);
    // A layer is made for a flat grid or for a volume, and another project may use the same key for the other.
    const kept = grids.filter(({ key, isFlat }) => this.#grids.get(key)?.grid.isFlat === isFlat);
    dropMissing(
      this.#grids,
      kept.map(({ key }) => key),
    );
    for (const grid of grids) {
      const materialOf: MaterialOfChunk = (position) =>
        this.#materials[grid.view.isSparse ? 'sparse' : 'filled'][finishOf(grid.key, position)];
      const layer = this.#grids.get(grid.key) ?? new GridLayer(grid, materialOf);
      this.#grids.set(grid.key, layer);
      this.#scene.add(layer.object);
      layer.update(grid, display, materialOf);
    }
    this.#sun.position.set(0.35, isPlanar ? 0.3 : 1, 0.7);
    this.#objectRoot.rotation.x = isPlanar ? -Math.PI / 2 : 0;
    // Another project may give a member's name to another kind of engine.
    if (this.#engines !== engines.value) dropMissing(this.#drawings, []);
    this.#engines = engines.value;
    for (const { member, layer } of engines.value) {
      if (!layer) continue;
      const drawing = this.#drawings.get(member) ?? layer.createDrawing(member);
      this.#drawings.set(member, drawing);
      this.#objectRoot.add(drawing.object);
      stats.uploadedBytes += drawing.update();
    }
    this.#objectRoot.updateMatrixWorld(true);
    this.#cutPlanes = planesOfCut(display.cut.value, grids[0]?.voxelSide ?? 1);
    clipObjects(this.#objectRoot, this.#cutPlanes);
  }

  /** Returns how many chunks are left for later frames. */
  #upload(deadline: number): number {
    const { stats } = this.#session;
    const limit = stats.uploadedBytes + UPLOAD_BYTES;
    let pending = 0;
    for (const layer of this.#grids.values()) {
      // At least one, so that a slow machine still gets on.
      for (let isFirst = true; layer.pendingCount > 0; isFirst = false) {
        if (!isFirst && (performance.now() > deadline || stats.uploadedBytes > limit)) break;
        const bytes = layer.object.uploadNext();
        stats.uploadedBytes += bytes;
        if (bytes > 0) stats.chunkUploads++;
      }
      layer.updateOverlay();
      pending += layer.pendingCount;
    }
    return pending;
  }

  #fit(isComplete: boolean): void {
    const { grids, isPlanar, display, projectId } = this.#session;
    const focus = display.focus.value;
    const ofGrids = [...this.#grids.values()].flatMap((layer) => {
      const { grid } = layer;
      const voxels = focus ? focus.gridKey === grid.key && focus.box : grid.bounds;
      // Until the meshes are there, the chunks stand in for them.
      const drawn = isComplete && !focus ? layer.measure() : [];
      return drawn.length > 0 || !voxels ? drawn : cornersOf(boxOnStage(grid, voxels));
    });
    const ofObjects = focus ? [] : [...this.#drawings.values()].flatMap((layer) => layer.measure());
    if (!focus) display.objectBounds.value = voxelsAround(ofObjects, grids.all.value[0]?.voxelSide ?? 1);
    const points = [...ofGrids, ...ofObjects];
    if (points.length === 0)
      points.push(...cornersOf(new Box3().setFromPoints([new Vector3()]).expandByScalar(5)));
    const isFlat = grids.all.value.length > 0 && grids.all.value.every((grid) => grid.isFlat);
    const side = isPlanar
      ? new Vector3(0, 0, 1)
      : isFlat
        ? new Vector3(0, 1.5, 1)
        : new Vector3(0.45, 0.85, 1);
    const isFirstLook = this.#fittedProject !== projectId.value;
    this.#rig.frame(points, isFirstLook ? side : undefined);
    if (isFirstLook)
      for (const drawing of this.#drawings.values()) drawing.onFirstLook?.(this.#rig.camera.position);
    this.#fittedProject = projectId.value;
    this.#isFitted = true;
    this.#needsFit = !isComplete;
  }

  #frame(): void {
    // While another view is shown, the work waits. Coming back resizes the canvas, which asks for a frame.
    if (this.#surface.canvas.clientWidth === 0) return;
    const start = performance.now();
    const { stats } = this.#session;
    const hasWork = this.#isStale || stats.pendingChunks > 0;
    const waited = stats.pendingChunks > 0 ? start - this.#lastFrameEnd : 0;
    const budget = Math.min(
      MOST_UPLOAD_MILLISECONDS,
      Math.max(UPLOAD_MILLISECONDS, SLOW_FRAME_SHARE * waited),
    );
    const update = (): void => {
      this.#isStale = false;
      this.#updateLayers();
      stats.pendingChunks = this.#upload(start + budget);
    };
    if (hasWork)
      this.#surface.track(update, () => {
        this.#isStale = true;
      });
    if (this.#needsFit) this.#fit(stats.pendingChunks === 0);
    if (stats.pendingChunks > 0) this.#surface.invalidate();
    if (!hasWork && !this.#needsRender) return;
    this.#needsRender = false;
    this.#renderer.render(this.#scene, this.#rig.camera);
    stats.drawCalls = this.#renderer.info.render.calls;
    stats.triangles = this.#renderer.info.render.triangles;
    this.#lastFrameEnd = performance.now();
    stats.frameMilliseconds = this.#lastFrameEnd - start;
    stats.frameCount++;
  }
}
