import { Box3, DirectionalLight, Group, HemisphereLight, Scene, Vector3, WebGLRenderer } from 'three';
import type { Session } from '../session/session.js';
import { Surface } from '../session/surface.js';
import { bindPointer } from '../tools/pointer.js';
import { listLinkMarks, listMarks } from '../world/marks.js';
import { BodyLayer } from './body-layer.js';
import { cornersOf } from './boxes.js';
import { CameraRig } from './camera-rig.js';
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

function dropMissing(layers: Map<string, { dispose(): void }>, keys: readonly string[]): void {
  for (const [key, layer] of layers) {
    if (keys.includes(key)) continue;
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
  readonly #physicsRoot = new Group();
  readonly #grids = new Map<string, GridLayer>();
  readonly #bodies = new Map<string, BodyLayer>();
  readonly #marks = new MarkLayer();
  readonly #materials = { gas: createVoxelMaterials(true), fire: createVoxelMaterials(false) };
  readonly #pixelsPerUnit = { value: 1 };
  #needsRender = true;
  #isStale = true;
  #needsFit = true;
  #lastFrameEnd = 0;
  /** Until the user moves the camera, a resize frames the world again. */
  #isFitted = false;
  #fittedProject: number | undefined;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext, session: Session) {
    const { world, display } = session;
    this.#session = session;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.setClearColor(BACKGROUND);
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
      this.#physicsRoot,
      this.#marks.object,
    );
    this.#resize();

    const { signal } = this.#surface;
    const pickable = {
      camera: this.#rig.camera,
      grids: this.#grids,
      bodies: this.#bodies,
      physicsRoot: this.#physicsRoot,
    };
    bindPointer(canvas, session, createPicker(canvas, session, pickable), signal);
    canvas.addEventListener('webglcontextrestored', () => this.#redraw(), { signal });
    this.#surface.watch(() => {
      for (const grid of world.grids.value) void [display.painterOf(grid), display.cutOf(grid)];
      void [world.bodySets.value, display.layers.value, display.focus.value, display.bodyPainter.value];
      void [display.showsWind.value, display.fullWind.value, session.selection.value];
      this.#isStale = true;
      this.#redraw();
    });
    this.#surface.watch(() => this.#updateMarks());
    this.#surface.watch(() => this.#rig.setButtons(!session.tool?.press, world.isPlanar));
    this.#surface.watch(() => {
      void display.fitCount.value;
      this.#needsFit = true;
      this.#redraw();
    });
  }

  dispose(): void {
    this.#surface.dispose();
    dropMissing(this.#grids, []);
    dropMissing(this.#bodies, []);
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
    this.#pixelsPerUnit.value = this.#rig.pixelsPerUnit(height * ratio);
    this.#needsFit ||= this.#isFitted;
    this.#needsRender = true;
  }

  #updateMarks(): void {
    const session = this.#session;
    const cursor = session.cursor.value;
    const onStage = (point: { x: number; y: number; z: number }): Vector3 =>
      this.#physicsRoot.localToWorld(new Vector3().copy(point));
    const aim =
      cursor && 'from' in cursor
        ? [{ from: onStage(cursor.from), to: onStage(cursor.to), color: [255, 255, 255] as const }]
        : [];
    if (this.#marks.update(listMarks(session), listLinkMarks(session), aim)) this.#redraw();
  }

  #updateLayers(): void {
    const { world, display, selection, stats } = this.#session;
    const grids = world.grids.value;
    const layers = display.layers.value;
    const finishOf = chooseFinishes(grids, display.focus.value, layers.outlines);
    // A layer is made for a flat grid or for a volume, and another project may use the same key for the other.
    const kept = grids.filter(({ key, isFlat }) => this.#grids.get(key)?.grid.isFlat === isFlat);
    dropMissing(
      this.#grids,
      kept.map(({ key }) => key),
    );
    for (const grid of grids) {
      const materialOf: Parameters<GridLayer['update']>[2] = (position) =>
        this.#materials[grid.kind][finishOf(grid.key, position)];
      const layer =
        this.#grids.get(grid.key) ?? new GridLayer(grid, display, materialOf, this.#pixelsPerUnit);
      this.#grids.set(grid.key, layer);
      this.#scene.add(layer.object);
      layer.update(grid, display, materialOf);
    }
    this.#sun.position.set(0.35, world.isPlanar ? 0.3 : 1, 0.7);
    this.#physicsRoot.rotation.x = world.isPlanar ? -Math.PI / 2 : 0;
    dropMissing(
      this.#bodies,
      world.bodySets.value.map(({ member }) => member),
    );
    for (const set of world.bodySets.value) {
      const layer = this.#bodies.get(set.member) ?? new BodyLayer();
      const selected =
        selection.value?.type === 'body' && selection.value.member === set.member
          ? selection.value.id
          : undefined;
      this.#bodies.set(set.member, layer);
      this.#physicsRoot.add(layer.object);
      stats.uploadedBytes += layer.update(set, display.bodyPainter.value, selected, layers);
    }
    this.#physicsRoot.updateMatrixWorld(true);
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
        const bytes = layer.uploadNext();
        stats.uploadedBytes += bytes;
        if (bytes > 0) stats.chunkUploads++;
      }
      layer.drawWind();
      pending += layer.pendingCount;
    }
    return pending;
  }

  #fit(isComplete: boolean): void {
    const { world, display, projectId } = this.#session;
    const focus = display.focus.value;
    const ofGrids = [...this.#grids.values()].flatMap((layer) => {
      const { grid } = layer;
      const voxels = focus ? focus.gridKey === grid.key && focus.box : grid.bounds;
      // Until the meshes are there, the chunks stand in for them.
      const drawn = isComplete && !focus ? layer.measure() : [];
      return drawn.length > 0 || !voxels ? drawn : cornersOf(boxOnStage(grid, voxels));
    });
    const ofBodies = focus ? [] : [...this.#bodies.values()].flatMap((layer) => layer.measure());
    const points = [...ofGrids, ...ofBodies];
    if (points.length === 0)
      points.push(...cornersOf(new Box3().setFromPoints([new Vector3()]).expandByScalar(5)));
    const isFlat = world.grids.value.length > 0 && world.grids.value.every((grid) => grid.isFlat);
    const side = world.isPlanar
      ? new Vector3(0, 0, 1)
      : isFlat
        ? new Vector3(0, 1.5, 1)
        : new Vector3(0.45, 0.85, 1);
    const isFirstLook = this.#fittedProject !== projectId.value;
    this.#rig.frame(points, isFirstLook ? side : undefined);
    if (
      isFirstLook &&
      [...this.#bodies.values()].some((layer) => layer.isHiddenFrom(this.#rig.camera.position))
    )
      display.setLayer('seeThrough', true);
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
    if (this.#isStale) this.#updateLayers();
    this.#isStale = false;
    const waited = stats.pendingChunks > 0 ? start - this.#lastFrameEnd : 0;
    const budget = Math.min(
      MOST_UPLOAD_MILLISECONDS,
      Math.max(UPLOAD_MILLISECONDS, SLOW_FRAME_SHARE * waited),
    );
    if (hasWork) stats.pendingChunks = this.#upload(start + budget);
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
