import { Lines } from '@orrery/three';
import { createShapeGeometry } from '@orrery/three/physics';
import { cornersOf, type Drawing, edgesOf, type ViewSession } from '@orrery/toolkit/view';
import {
  Box3,
  type BufferGeometry,
  Color,
  DoubleSide,
  Group,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  Quaternion,
  Raycaster,
  SRGBColorSpace,
  Vector3,
} from 'three';
import type { ShapeFrame } from '../frames/frame.js';
import { bodyStates, colorOfShape } from './body-colors.js';
import { ContactDots } from './contact-dots.js';
import { addCreases, type Creases, createCreaseMaterial } from './creases.js';
import type { BodyDisplay, BodySet } from './display.js';
import { withoutStrays } from './strays.js';

interface Batch {
  readonly object: InstancedMesh;
  readonly creases: Creases | undefined;
  readonly frame: ShapeFrame;
  /** Each instance's row in the columns. */
  rows: number[];
}

interface BodyHit {
  readonly id: number;
  readonly row: number;
  readonly point: Vector3;
  readonly distance: number;
}

const ONE = /* @__PURE__ */ new Vector3(1, 1, 1);
const SAMPLED_BODIES = 8;
const NEAR_METRES = 6;
/** A trigger smaller than this hides nothing, so it is drawn boldly. */
const PICKUP_METRES = 2;
const MEASURED_VERTICES = 20_000;
/** Scenery gives way to voxels in the same place: the walls that it mirrors, or the gas that lies on a floor. */
const GIVES_WAY = { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 4 } as const;

/** The bodies of one physics world: one draw call for each distinct shape, and one for the edges of a static one. */
export class BodyLayer implements Drawing {
  readonly object: Group = new Group();
  readonly #solids = new Group();
  readonly #batches = new Map<number, Batch>();
  readonly #lines = new Lines({ vertexColors: true, depthTest: false });
  readonly #contacts = new ContactDots();
  readonly #creaseMaterial = createCreaseMaterial();
  readonly #selection = new Lines({ color: 0xffffff, depthTest: false });
  readonly #materials = {
    solid: new MeshLambertMaterial(),
    scenery: new MeshLambertMaterial(GIVES_WAY),
    surface: new MeshLambertMaterial({ ...GIVES_WAY, side: DoubleSide }),
    tinted: new MeshLambertMaterial({ ...GIVES_WAY, transparent: true, opacity: 0.75, depthWrite: false }),
    glass: new MeshLambertMaterial({ ...GIVES_WAY, transparent: true, opacity: 0.16, depthWrite: false }),
  };
  readonly #session: ViewSession;
  readonly #display: BodyDisplay;
  readonly #member: string;
  #set: BodySet | undefined;
  #shown: readonly unknown[] = [];

  constructor(session: ViewSession, display: BodyDisplay, member: string) {
    this.#session = session;
    this.#display = display;
    this.#member = member;
    this.object.add(this.#solids, this.#lines, this.#contacts.object, this.#selection);
  }

  update(): number {
    const set = this.#display.setOf(this.#member);
    if (!set) return 0;
    const [painter, layers, selected] = [
      this.#display.painter.value,
      this.#display.layers.value,
      this.#session.selection.value,
    ];
    const selectedId =
      selected?.type === 'object' && selected.member === set.member ? selected.id : undefined;
    if (set.lines && set.lines !== this.#set?.lines) {
      this.#lines.setSegments(set.lines.positions, set.lines.colors);
      this.#contacts.set(set.lines.contacts);
    }
    this.#set = set;
    this.#solids.visible = layers.bodies;
    const shown = [set.bodies, painter, selectedId, layers.seeThrough];
    if (shown.every((part, at) => part === this.#shown[at])) return 0;
    this.#shown = shown;
    this.#sortIntoBatches(set);
    this.#selection.setSegments([]);
    const { ids, poses } = set.bodies;
    const [matrix, position, rotation, color] = [new Matrix4(), new Vector3(), new Quaternion(), new Color()];
    for (const { object, creases, frame, rows } of this.#batches.values()) {
      object.material = this.#materialOf(frame, object.geometry, layers.seeThrough);
      rows.forEach((row, instance) => {
        const [red, green, blue] = colorOfShape(frame) ?? painter.colorOf(set.bodies, row);
        object.setMatrixAt(
          instance,
          matrix.compose(position.fromArray(poses, 7 * row), rotation.fromArray(poses, 7 * row + 3), ONE),
        );
        if (ids[row] === selectedId) this.#outline(object.geometry, matrix);
        object.setColorAt(instance, color.setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace));
      });
      object.count = rows.length;
      if (creases) creases.geometry.instanceCount = rows.length;
      object.instanceMatrix.needsUpdate = object.instanceColor!.needsUpdate = true;
      object.boundingSphere = null;
    }
    return ids.length * 4 * (16 + 3);
  }

  /** Points on the stage that surround the action. Of floors and far scenery, only the nearest point counts. */
  measure(): Vector3[] {
    const bodies: Box3[] = [];
    const scenery: { box: Box3; geometry: BufferGeometry; matrix: Matrix4 }[] = [];
    for (const { object, rows } of this.#batches.values()) {
      const { geometry } = object;
      rows.forEach((row, instance) => {
        const matrix = new Matrix4()
          .fromArray(object.instanceMatrix.array, 16 * instance)
          .premultiply(this.object.matrixWorld);
        const box = geometry.boundingBox!.clone().applyMatrix4(matrix);
        if (box.isEmpty()) return;
        if (this.#set!.bodies.states[row] === bodyStates.static) scenery.push({ box, geometry, matrix });
        else bodies.push(box);
      });
    }
    const moving = withoutStrays(
      bodies,
      scenery.map(({ box }) => box),
    ).flatMap(cornersOf);
    const action = new Box3().setFromPoints(moving);
    const center = action.getCenter(new Vector3());
    const near = action.expandByScalar(Math.max(NEAR_METRES, 0.6 * action.getSize(new Vector3()).length()));
    const surroundings = scenery.flatMap(({ box, geometry, matrix }) => {
      const { x, y, z } = box.getSize(new Vector3());
      const isFloor = y < 0.1 * Math.min(x, z);
      if (moving.length > 0 && (isFloor || !near.containsBox(box)))
        return box.clampPoint(center, new Vector3()).clamp(near.min, near.max);
      const vertices = geometry.getAttribute('position');
      // A round thing fills little of its box.
      if (vertices.count * scenery.length > MEASURED_VERTICES) return cornersOf(box);
      return Array.from({ length: vertices.count }, (_, at) =>
        new Vector3().fromBufferAttribute(vertices, at).applyMatrix4(matrix),
      );
    });
    return [...moving, ...surroundings];
  }

  /** Makes scenery glass if it hides a whole sample of the moving bodies, as a closed room does. */
  onFirstLook(eye: Vector3): void {
    if (!this.#set) return;
    const { states, poses } = this.#set.bodies;
    const moving = [...states.keys()].filter((row) => states[row] !== bodyStates.static);
    const sample = moving.filter((_, at) => at % Math.ceil(moving.length / SAMPLED_BODIES) === 0);
    const isHidden = (row: number): boolean => {
      const toBody = this.object.localToWorld(new Vector3().fromArray(poses, 7 * row)).sub(eye);
      const hit = this.pick(new Raycaster(eye, toBody.normalize()));
      return hit !== undefined && states[hit.row] === bodyStates.static;
    };
    const { layers } = this.#display;
    if (sample.length > 0 && sample.every(isHidden)) layers.value = { ...layers.value, seeThrough: true };
  }

  pick(raycaster: Raycaster): BodyHit | undefined {
    const batches = [...this.#batches.values()].filter(
      ({ object, frame }) => object.material !== this.#materials.glass && frame.look !== 'fluid',
    );
    const [hit] = this.#solids.visible
      ? raycaster.intersectObjects(
          batches.map(({ object }) => object),
          false,
        )
      : [];
    const row = hit && batches.find(({ object }) => object === hit.object)!.rows[hit.instanceId!]!;
    return hit && { id: this.#set!.bodies.ids[row!]!, row: row!, point: hit.point, distance: hit.distance };
  }

  dispose(): void {
    for (const key of this.#batches.keys()) this.#drop(key);
    for (const material of Object.values(this.#materials)) material.dispose();
    for (const part of [this.#lines, this.#contacts, this.#selection, this.#creaseMaterial]) part.dispose();
  }

  #outline(geometry: BufferGeometry, matrix: Matrix4): void {
    const box = geometry.boundingBox!.clone();
    const ends = edgesOf(
      box.expandByScalar(Math.min(0.15, 0.05 * box.getSize(new Vector3()).length())),
    ).flat();
    this.#selection.setSegments(ends.flatMap((end) => end.clone().applyMatrix4(matrix).toArray()));
  }

  #sortIntoBatches({ bodies, shapes }: BodySet): void {
    const rowsByKey = new Map([...shapes.keys()].map((key) => [key, [] as number[]]));
    for (const [row, key] of bodies.shapeKeys.entries()) rowsByKey.get(key)!.push(row);
    for (const [key, { object }] of this.#batches)
      if ((rowsByKey.get(key)?.length ?? Infinity) > object.instanceMatrix.count) this.#drop(key);
    for (const [key, rows] of rowsByKey) {
      const frame = shapes.get(key)!;
      const drawn = this.#batches.get(key) ?? this.#createObjects(frame, rows.length);
      this.#batches.set(key, { ...drawn, frame, rows });
    }
  }

  #materialOf(
    { isTrigger, isStatic, shape, grid, look }: ShapeFrame,
    { boundingBox }: BufferGeometry,
    seesThrough: boolean,
  ): MeshLambertMaterial {
    const isPickup = isTrigger && boundingBox!.getSize(new Vector3()).length() < PICKUP_METRES;
    if (look === 'fluid' || isPickup) return this.#materials.tinted;
    if (isTrigger || (isStatic && seesThrough)) return this.#materials.glass;
    if (shape.type === 'triangle-mesh' || shape.type === 'height-field') return this.#materials.surface;
    return isStatic || grid ? this.#materials.scenery : this.#materials.solid;
  }

  #createObjects(frame: ShapeFrame, count: number): Pick<Batch, 'object' | 'creases'> {
    const object = new InstancedMesh(createShapeGeometry(frame), undefined, Math.ceil(1.25 * count));
    object.frustumCulled = false;
    object.geometry.computeBoundingBox();
    this.#solids.add(object);
    // A grid has an edge at nearly every cell, and a mesh may have too many to search.
    const isPlain = frame.isStatic && !frame.grid && frame.shape.type !== 'triangle-mesh';
    const hasColor = frame.look !== undefined || frame.shape.type === 'circle';
    return { object, creases: isPlain && !hasColor ? addCreases(object, this.#creaseMaterial) : undefined };
  }

  #drop(key: number): void {
    const { object, creases } = this.#batches.get(key)!;
    creases?.geometry.dispose();
    object.removeFromParent().geometry.dispose();
    object.dispose();
    this.#batches.delete(key);
  }
}
