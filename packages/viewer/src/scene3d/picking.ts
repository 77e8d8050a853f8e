import type { Drawing, PointerPick } from '@orrery/toolkit/view';
import { type Camera, type Object3D, Plane, Raycaster, Vector2, Vector3 } from 'three';
import type { Session } from '../session/session.js';
import type { Picker } from '../tools/pointer.js';
import { chunkHolding } from '../world/grids.js';
import { clipRay } from './cut-away.js';
import type { GridLayer, VoxelHit } from './grid-layer.js';

export interface Pickable {
  readonly camera: Camera;
  readonly grids: ReadonlyMap<string, GridLayer>;
  /** By member. */
  readonly drawings: ReadonlyMap<string, Drawing>;
  /** Its axes are those of the objects. */
  readonly objectRoot: Object3D;
  /** Objects behind any of these are cut away. */
  cutPlanes(): readonly Plane[];
}

/** Metres. An object no nearer than this lies in the voxel's own face, where the voxel is what is drawn. */
const SAME_PLACE = 1e-3;

/** The layer on which `pick` finds the nearest hit. */
function nearest<Layer, Hit extends { readonly distance: number }>(
  layers: readonly Layer[],
  pick: (layer: Layer) => Hit | undefined,
): { layer: Layer; hit: Hit } | undefined {
  const hits = layers.flatMap((layer) => {
    const hit = pick(layer);
    return hit ? [{ layer, hit }] : [];
  });
  return hits.sort((a, b) => a.hit.distance - b.hit.distance)[0];
}

export function createPicker(canvas: HTMLCanvasElement, session: Session, stage: Pickable): Picker {
  const raycaster = new Raycaster();
  const { objectRoot } = stage;
  /** Picks in the plane of the last free pick. */
  let pickAlong: () => PointerPick = () => ({});

  const amongObjects = (point: Vector3 | null): PointerPick => ({
    point: point ? objectRoot.worldToLocal(point.clone()) : undefined,
    direction: raycaster.ray.direction.clone().applyQuaternion(objectRoot.quaternion.clone().invert()),
  });

  /** Space and bare floor are not drawn, but can be worked on: they are picked in the layer that the slice shows. */
  function pickSpace(layer: GridLayer): VoxelHit | undefined {
    const { grid } = layer;
    const { display } = session;
    const isSliced = display.slicedGrid?.kind === grid.kind;
    const { axis, position } =
      grid.isFlat || !isSliced
        ? ({ axis: 'z', position: grid.bounds?.min.z ?? 0 } as const)
        : display.plane.value;
    const hit = layer.pickPlane(raycaster, axis, position + (grid.isFlat || !isSliced ? 0 : 0.5), position);
    if (!hit || !(grid.view.isSpace || grid.view.isSparse) || !chunkHolding(grid, hit.voxel))
      return undefined;
    // The space around grids that stand in a row overlaps, and goes to the nearest.
    const [first, last] = layer.grid.span;
    return { ...hit, distance: Math.max(first - hit.voxel.x, hit.voxel.x - last) };
  }

  function pickVoxel(layer: GridLayer, { voxel, axis, level }: VoxelHit): PointerPick {
    // On a flat grid, a drag that starts on the side of a wall still means the floor plan.
    const plane = layer.grid.isFlat && axis !== 'z' ? (['z', 0.5] as const) : ([axis, level] as const);
    pickAlong = () => {
      const hit = layer.pickPlane(raycaster, plane[0], plane[1], voxel[plane[0]]);
      return { cell: hit && { grid: layer.grid, voxel: hit.voxel } };
    };
    return { cell: { grid: layer.grid, voxel } };
  }

  function pickFreely(): PointerPick {
    const target = session.tool?.target;
    const layers = [...stage.grids.values()].filter(
      ({ grid, object }) => object.visible && (!target || target === 'objects' || grid.kind === target),
    );
    const drawings = !target || target === 'objects' ? [...stage.drawings] : [];
    const face = nearest(layers, (layer) => layer.pickFace(raycaster));
    clipRay(raycaster, stage.cutPlanes());
    const touched = nearest(drawings, ([, drawing]) => drawing.pick?.(raycaster));
    clipRay(raycaster, []);
    const { isPlanar } = session;
    const plane = new Plane(new Vector3(0, 1, 0)).applyMatrix4(objectRoot.matrixWorld);
    const pickPlane = (): PointerPick => amongObjects(raycaster.ray.intersectPlane(plane, new Vector3()));
    pickAlong = pickPlane;
    if (touched && (target === 'objects' || !face || touched.hit.distance < face.hit.distance - SAME_PLACE)) {
      if (!isPlanar) plane.setFromNormalAndCoplanarPoint(raycaster.ray.direction, touched.hit.point);
      return { ...pickPlane(), object: { member: touched.layer[0], id: touched.hit.id } };
    }
    if (target === 'objects') return face ? amongObjects(face.hit.point) : pickPlane();
    const found = face ?? (target && nearest(layers, pickSpace));
    return found ? pickVoxel(found.layer, found.hit) : {};
  }

  return ({ clientX, clientY }, isDragging) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    raycaster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      stage.camera,
    );
    return isDragging ? pickAlong() : pickFreely();
  };
}
