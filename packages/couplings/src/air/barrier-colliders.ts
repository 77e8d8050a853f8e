// Shut barriers are thin boxes, in one compound collider for each page of 16³ voxels. Pages are not chunks, so that the
// size of a chunk cannot show in the physics.
import type { AtmosChunk, AtmosSimulation, Barrier } from '@orrery/api';
import { formatHash, Hasher, Int3 } from '@orrery/maths';
import type { ColliderId, PhysicsContext } from '@orrery/physics';
import { compareText, hashData, requireNumber, requireObject } from '@orrery/runtime/engine';
import type { SolidCellsLayout } from '../bodies/solid-cells.js';
import { colliderOf } from '../bodies/space.js';
import { mapAxes } from '../grid-transform.js';

/** A barrier stops bodies while it is less open than this. */
const STOPS_BELOW = 0.5;
/** Of a voxel. */
const THICKNESS = 0.1;
const PAGE: Int3 = { x: 16, y: 16, z: 16 };

export interface BarrierCollidersState {
  /** By page. Left out while no barrier is shut. */
  barriers?: Record<string, { collider: ColliderId; identity: number; hash: string }>;
}

type ShutFace = Pick<Barrier, 'position' | 'face'>;

export function checkBarrierColliders(operation: string, { barriers = {} }: BarrierCollidersState): void {
  for (const [key, page] of Object.entries(requireObject(operation, 'barriers', barriers)))
    requireNumber(operation, `barriers[${key}].collider`, page?.collider);
}

/** One world's colliders for barriers. What it remembers only saves work. */
export class BarrierColliders {
  readonly #layout: SolidCellsLayout;
  readonly #shut = new Map<AtmosChunk, { revision: number; faces: ShutFace[]; text: string }>();
  #chunks: readonly AtmosChunk[] = [];
  /** In order of key. */
  #pages = new Map<string, { faces: ShutFace[]; hash: string }>();

  constructor(layout: SolidCellsLayout) {
    this.#layout = layout;
  }

  update(deck: AtmosSimulation, physics: PhysicsContext, state: BarrierCollidersState): void {
    if (this.#readChunks(deck)) this.#sortIntoPages();
    if (this.#pages.size === 0 && !state.barriers) return;
    const old = state.barriers ?? {};
    const own = (key: string) => {
      const collider = old[key] && colliderOf(physics, old[key].collider);
      return collider?.identity === old[key]?.identity ? collider : undefined;
    };
    for (const key of Object.keys(old).sort()) if (!this.#pages.has(key)) own(key)?.destroy();
    const barriers: NonNullable<BarrierCollidersState['barriers']> = {};
    for (const [key, { faces, hash }] of this.#pages) {
      let collider = own(key);
      if (!collider || old[key]!.hash !== hash) {
        collider?.destroy();
        collider = this.#createCollider(physics, faces);
      }
      barriers[key] = { collider: collider.id, identity: collider.identity, hash };
    }
    if (this.#pages.size > 0) state.barriers = barriers;
    else delete state.barriers;
  }

  /** Returns whether any barrier has shut or opened. */
  #readChunks({ chunks }: AtmosSimulation): boolean {
    let hasChanged = chunks !== this.#chunks;
    if (hasChanged) for (const chunk of this.#shut.keys()) if (!chunk.isAlive) this.#shut.delete(chunk);
    this.#chunks = chunks;
    for (const chunk of chunks) {
      const seen = this.#shut.get(chunk);
      if (seen?.revision === chunk.wallRevision) continue;
      const faces = chunk
        .getBarriers()
        .flatMap(({ position, face, open }) => (open < STOPS_BELOW ? { position, face } : []))
        .filter((face) => this.#isWanted(face));
      const text = JSON.stringify(faces);
      hasChanged ||= text !== seen?.text;
      this.#shut.set(chunk, { revision: chunk.wallRevision, faces, text });
    }
    return hasChanged;
  }

  /** Whether it touches a voxel of the box, and in 2D whether it stands upright. */
  #isWanted({ position, face }: ShutFace): boolean {
    const { box, space, transform } = this.#layout.options;
    const normal = mapAxes((axis) => Number(axis === face[1]));
    const nearest = Int3.min(box.max, Int3.max(Int3.sub(box.min, normal), position));
    return (
      Int3.equals(nearest, position) && (space.dimension === '3d' || transform.turnToWorld(normal).y === 0)
    );
  }

  #sortIntoPages(): void {
    const all = [...this.#shut.values()].flatMap(({ faces }) => faces);
    const byPage = new Map<string, ShutFace[]>();
    for (const face of all.sort(
      (a, b) => Int3.compare(a.position, b.position) || compareText(a.face, b.face),
    )) {
      const { x, y, z } = Int3.floorDiv(face.position, PAGE);
      const key = `${x},${y},${z}`;
      (byPage.get(key) ?? byPage.set(key, []).get(key)!).push(face);
    }
    const hashOf = (faces: ShutFace[]): string =>
      formatHash(hashData(new Hasher(), [this.#layout.hash, faces]).digest());
    const pages = [...byPage].sort(([a], [b]) => compareText(a, b));
    this.#pages = new Map(pages.map(([key, faces]) => [key, { faces, hash: hashOf(faces) }]));
  }

  #createCollider(physics: PhysicsContext, faces: readonly ShutFace[]) {
    const { space, transform, properties } = this.#layout.options;
    const origin = faces[0]!.position;
    const inMetres = (cells: (axis: keyof Int3) => number) =>
      transform.turnToWorld(mapAxes((axis) => cells(axis) * transform.cellSize[axis]));
    const parts = faces.map(({ position, face }) => {
      const size = inMetres((axis) => (axis === face[1] ? THICKNESS : 1));
      return {
        shape: {
          type: space.dimension === '2d' ? 'box' : 'cuboid',
          size: space.lower(mapAxes((axis) => Math.abs(size[axis]))),
        },
        position: space.lower(
          inMetres((axis) => position[axis] - origin[axis] + (axis === face[1] ? 1 : 0.5)),
        ),
      };
    });
    const shape = { type: 'compound', parts } as never;
    return space.createCollider(physics, {
      ...properties,
      shape,
      position: space.lower(transform.toWorld(origin)),
    });
  }
}
