import { Quat, Vec3 } from '@orrery/maths';
import { requireBoolean, requireChoice, requireOptions } from '@orrery/runtime/engine';
import { worldCenterOf } from '../bodies/frames.js';
import type { ColliderId } from '../bodies/store.js';
import { frameInWorld } from '../joints/placement.js';
import { BODY, MANIFOLD, PAIR } from '../kernel-records.js';
import type { AnyShape } from '../shapes/types.js';
import { type Dimension, parseSpace } from '../space.js';
import {
  ACTIVE,
  AWAKE,
  CONE_JOINT,
  DYNAMIC,
  GENERAL_JOINT,
  HINGE_JOINT,
  KINEMATIC,
  MANIFOLD_TABLE,
  PAIR_TABLE,
  PLANAR,
  SLIDER_JOINT,
  TOUCHING,
  TRIGGER,
  WHEEL_JOINT,
} from '../state/codes.js';
import { Table } from '../state/table.js';
import type { World } from '../world/world.js';
import { outlineGrid, outlineHeights } from './grid-outline.js';
import type { QueryReport } from './log.js';

export interface DrawOptions {
  /** These three default to true. */
  readonly shapes?: boolean | undefined;
  readonly contacts?: boolean | undefined;
  readonly joints?: boolean | undefined;
  /** The rest default to false. This is each collider's AABB for the next tick. */
  readonly bounds?: boolean | undefined;
  /** As a tenth of a second's travel. */
  readonly velocities?: boolean | undefined;
  /** Centres of mass. */
  readonly centers?: boolean | undefined;
  /** Those made since the latest tick began, ground probes included. */
  readonly queries?: boolean | undefined;
  /** Default: both. */
  readonly dimension?: Dimension | undefined;
  /** Where to draw what is 2D. Default: the setting of that name. */
  readonly plane2D?: 'xz' | 'xy' | undefined;
}

/** A shape that is drawn with a body, such as a wheel. */
export interface Outline {
  readonly shape: AnyShape;
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** What a command stands for, from which a renderer chooses its colour. */
export type DrawCategory =
  | 'dynamic'
  | 'sleeping'
  | 'kinematic'
  | 'static'
  | 'trigger'
  | 'contact'
  | 'joint'
  | 'bounds'
  | 'velocity'
  | 'center'
  | 'query';

type Figure =
  | { readonly type: 'line'; readonly from: Readonly<Vec3>; readonly to: Readonly<Vec3> }
  /** `direction` has the ray's length. */
  | { readonly type: 'ray'; readonly origin: Readonly<Vec3>; readonly direction: Readonly<Vec3> }
  | { readonly type: 'point'; readonly position: Readonly<Vec3> }
  | {
      readonly type: 'shape';
      /** Never a grid, which comes as lines. */
      readonly shape: AnyShape;
      readonly dimension: Dimension;
      readonly position: Readonly<Vec3>;
      readonly rotation: Readonly<Quat>;
      readonly scale: Readonly<Vec3>;
      /** Above 0 for a prism. */
      readonly halfThickness: number;
      /** Absent for bounds. */
      readonly collider?: ColliderId;
    };

/** Plain data, in 3D world coordinates. What is 2D lies in `plane2D`, at its `elevation`. */
export type DrawCommand = Figure & { readonly category: DrawCategory };

const LAYERS = ['shapes', 'contacts', 'joints', 'bounds', 'velocities', 'centers', 'queries'] as const;
/** Metres, for normals and axes. */
const POINTER = 0.25;
/** Seconds of travel that a velocity is drawn as. */
const VELOCITY_SECONDS = 0.1;
/** Metres. A ray that hits nothing is drawn no longer. */
const LONGEST_RAY = 1000;

class Painter {
  readonly commands: DrawCommand[] = [];
  readonly #world: World;
  readonly #dimension: Dimension | undefined;
  readonly #slots: number[];
  /** -1 if the drawing is to be stood up, which turns -Y to Z. */
  readonly #lift: number;

  constructor(world: World, dimension: Dimension | undefined, lift: number = 1) {
    this.#lift = lift;
    this.#world = world;
    this.#dimension = dimension;
    this.#slots = [...world.colliders.slots()].filter((slot) => this.#shows(slot));
  }

  shapes(): void {
    const { colliders, configuration } = this.#world;
    const { mode, halfThickness: standard } = configuration.settings;
    for (const slot of this.#slots) {
      const [id, geometry] = [colliders.idAt(slot), colliders.geometryAt(slot)];
      const { shape, space } = geometry.definition;
      const category = this.#categoryOf(slot);
      const position = this.#raise(slot, colliders.table.getVec(slot, BODY.position));
      const rotation = colliders.table.getQuat(slot, BODY.rotation);
      const isPrism = space.isPlanar && mode === 'mixed';
      const halfThickness = isPrism ? colliders.table.getNumber(slot, BODY.halfThickness) || standard : 0;
      const scale = Vec3.copy(geometry.scale);
      const grid = colliders.grids.get(geometry.gridId);
      if (!grid) {
        const own = {
          type: 'shape',
          category,
          dimension: space.dimension,
          halfThickness,
          collider: id,
        } as const;
        this.commands.push({ ...own, shape, position, rotation, scale });
        for (const part of this.#world.extensions.flatMap((extension) => extension.outlinesOf?.(slot) ?? []))
          this.commands.push({
            ...own,
            shape: part.shape,
            position: Vec3.add(position, Quat.rotate(rotation, part.position)),
            rotation: Quat.mul(rotation, part.rotation),
            scale: Vec3.create(1, 1, 1),
          });
        continue;
      }
      const place = ({ x, y, z }: Vec3): Vec3 => {
        const height = space.isPlanar ? (2 * y - 1) * halfThickness : y * grid.cellSize.y * scale.y;
        const offset = { x: x * grid.cellSize.x * scale.x, y: height, z: z * grid.cellSize.z * scale.z };
        return Vec3.add(position, Quat.rotate(rotation, offset));
      };
      (grid.heightRange ? outlineHeights : outlineGrid)(grid, (from, to) => {
        if (space.isPlanar && !isPrism && to.y > 0) return;
        this.commands.push({ type: 'line', category, from: place(from), to: place(to) });
      });
    }
  }

  contacts(): void {
    const { colliders, kernel } = this.#world;
    const [pairs, manifolds] = [new Table(kernel, PAIR_TABLE), new Table(kernel, MANIFOLD_TABLE)];
    for (let slot = 0; slot < pairs.count; slot++) {
      const [a, b] = [pairs.getInt(slot, PAIR.a), pairs.getInt(slot, PAIR.b)];
      if (!(pairs.getInt(slot, PAIR.flags) & TOUCHING) || !(this.#shows(a) || this.#shows(b))) continue;
      for (
        let at = pairs.getInt(slot, PAIR.firstManifold);
        at !== 0;
        at = manifolds.getInt(at - 1, MANIFOLD.next)
      ) {
        const normal = Vec3.create(...manifolds.getNumbers(at - 1, MANIFOLD.normal));
        const anchors = manifolds.getNumbers(at - 1, MANIFOLD.anchors);
        for (let i = 0; i < manifolds.getInt(at - 1, MANIFOLD.pointCount); i++) {
          const anchor = {
            position: Vec3.create(...anchors.slice(3 * i, 3 * i + 3)),
            rotation: Quat.create(),
          };
          const { position } = frameInWorld(colliders, b, anchor);
          // A mixed contact has its own height.
          const origin = colliders.is(a, PLANAR) ? this.#raise(b, position) : position;
          const direction = Quat.rotate(
            colliders.table.getQuat(a, BODY.rotation),
            Vec3.scale(normal, POINTER),
          );
          const isMixed = colliders.is(a, PLANAR) !== colliders.is(b, PLANAR);
          this.#mark('contact', isMixed ? position : origin, direction);
        }
      }
    }
  }

  joints(): void {
    const { colliders, joints } = this.#world;
    for (let slot = 0; slot < joints.table.count; slot++) {
      const ends = [0, 1].map((side) => joints.endAt(slot, side));
      if (!joints.isEnabled(slot) || ends.some((end) => end >= 0 && !this.#shows(end))) continue;
      const frames = ends.map((end, side) => frameInWorld(colliders, end, joints.frameAt(slot, side)));
      const [from, to] = frames.map(({ position }) => this.#raise(Math.max(...ends), position)) as [
        Vec3,
        Vec3,
      ];
      this.commands.push(
        { type: 'line', category: 'joint', from, to },
        { type: 'point', category: 'joint', position: to },
      );
      for (const [side, end] of ends.entries()) {
        if (end < 0 || !colliders.is(end, DYNAMIC | KINEMATIC)) continue;
        const center = this.#raise(end, worldCenterOf(colliders, end));
        this.commands.push({ type: 'line', category: 'joint', from: center, to: side === 0 ? from : to });
      }
      const { code, space } = joints.kindAt(slot);
      const hasAxisX =
        code === SLIDER_JOINT ||
        code === GENERAL_JOINT ||
        ((code === HINGE_JOINT || code === WHEEL_JOINT) && !space.isPlanar);
      const axis = Vec3.create(hasAxisX ? POINTER : 0, 0, code === CONE_JOINT ? POINTER : 0);
      this.#mark('joint', from, Quat.rotate(frames[0]!.rotation, axis));
    }
  }

  bounds(): void {
    for (const slot of this.#slots) {
      const values = this.#world.colliders.table.getNumbers(slot, BODY.bounds);
      const [lower, upper] = [Vec3.create(...values.slice(0, 3)), Vec3.create(...values.slice(4, 7))];
      this.commands.push({
        type: 'shape',
        category: 'bounds',
        shape: { type: 'cuboid', size: Vec3.sub(upper, lower) },
        dimension: '3d',
        position: this.#raise(slot, Vec3.lerp(lower, upper, 0.5)),
        rotation: Quat.create(),
        scale: Vec3.create(1, 1, 1),
        halfThickness: 0,
      });
    }
  }

  velocities(): void {
    const { colliders } = this.#world;
    for (const slot of this.#slots) {
      const direction = Vec3.scale(colliders.table.getVec(slot, BODY.linearVelocity), VELOCITY_SECONDS);
      if (Vec3.length(direction) === 0) continue;
      const origin = this.#raise(slot, worldCenterOf(colliders, slot));
      this.commands.push({ type: 'ray', category: 'velocity', origin, direction });
    }
  }

  centers(): void {
    const { colliders } = this.#world;
    for (const slot of this.#slots)
      if (colliders.is(slot, DYNAMIC) && colliders.hasBody(slot))
        this.#mark('center', this.#raise(slot, worldCenterOf(colliders, slot)));
  }

  queries(reports: readonly QueryReport[]): void {
    for (const { dimension, origin, direction, distance, isHit } of reports) {
      if (dimension !== 'mixed' && dimension !== (this.#dimension ?? dimension)) continue;
      const way = Vec3.scale(direction, isHit ? distance : Math.min(distance, LONGEST_RAY));
      this.#mark('query', Vec3.copy(origin), way);
      if (isHit) this.#mark('query', Vec3.add(origin, way));
    }
  }

  /** A point, and a ray from it unless that has no length. */
  #mark(category: DrawCategory, position: Vec3, direction: Vec3 = Vec3.create()): void {
    this.commands.push({ type: 'point', category, position });
    if (Vec3.length(direction) > 0)
      this.commands.push({ type: 'ray', category, origin: position, direction });
  }

  #shows(slot: number): boolean {
    const { colliders } = this.#world;
    const { dimension } = colliders.spaceAt(slot);
    return colliders.is(slot, ACTIVE) && dimension === (this.#dimension ?? dimension);
  }

  /** A 3D collider's elevation is 0. */
  #raise(slot: number, point: Vec3): Vec3 {
    return {
      ...point,
      y: point.y + this.#lift * this.#world.colliders.table.getNumber(slot, BODY.elevation),
    };
  }

  #categoryOf(slot: number): DrawCategory {
    const { colliders } = this.#world;
    if (colliders.is(slot, DYNAMIC))
      return colliders.table.getInt(slot, BODY.status) & AWAKE ? 'dynamic' : 'sleeping';
    if (colliders.is(slot, KINEMATIC)) return 'kinematic';
    return colliders.is(slot, TRIGGER) ? 'trigger' : 'static';
  }
}

/** Turns a command of the X/Z plane into the X/Y plane. */
function standUp(command: DrawCommand): DrawCommand {
  const turn = ({ x, y, z }: Readonly<Vec3>): Vec3 => ({ x, y: z, z: 0 - y });
  if (command.type === 'line') return { ...command, from: turn(command.from), to: turn(command.to) };
  if (command.type === 'ray')
    return { ...command, origin: turn(command.origin), direction: turn(command.direction) };
  const position = turn(command.position);
  if (command.type === 'point') return { ...command, position };
  return {
    ...command,
    position,
    rotation: Quat.mul({ x: -Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 }, command.rotation),
  };
}

export function drawWorld(
  world: World,
  options: DrawOptions,
  queries: readonly QueryReport[],
): DrawCommand[] {
  const { dimension, plane2D = world.configuration.settings.plane2D } = requireOptions('draw', options, [
    ...LAYERS,
    'dimension',
    'plane2D',
  ]);
  if (dimension !== undefined) parseSpace('draw', dimension);
  const paint = (only: Dimension | undefined, lift?: number): DrawCommand[] => {
    const painter = new Painter(world, only, lift);
    for (const [index, layer] of LAYERS.entries())
      if (requireBoolean('draw', layer, options[layer] ?? index < 3)) painter[layer](queries);
    return painter.commands;
  };
  if (requireChoice('draw', 'plane2D', plane2D, ['xz', 'xy']) === 'xz' || dimension === '3d')
    return paint(dimension);
  return [...(dimension ? [] : paint('3d')), ...paint('2d', -1).map(standUp)];
}
