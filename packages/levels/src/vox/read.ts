import { Int3 } from '@orrery/maths';
import { Bounds } from '../bounds.js';
import { refuse, requireAtMost } from '../refuse.js';
import { Cursor } from './chunks.js';
import { listInstances, placeAtOrigin } from './instances.js';
import { labelOf, readGroup, readShape, readTransform, type SceneNode } from './nodes.js';
import { createDefaultPalette } from './palette.js';
import { rotate, UNROTATED_CODE } from './pose.js';
import type { VoxInstance, VoxModel, VoxWorld } from './world.js';

const MAX_BYTES = 256 * 2 ** 20;
const MAX_MODEL_SIDE = 2048;
const OLD_MATERIALS = ['diffuse', 'metal', 'glass', 'emit'];
const nodeReaders = { nTRN: readTransform, nGRP: readGroup, nSHP: readShape };

function readSize(chunk: Cursor): Int3 {
  const sides = [chunk.integer(), chunk.integer(), chunk.integer()];
  if (Math.min(...sides) < 0) refuse(`${chunk.place} gives a model the size ${sides.join(' x ')}`);
  requireAtMost(Math.max(...sides), MAX_MODEL_SIDE, 'voxels along a side of one model');
  return Int3.create(...sides);
}

function readModel(chunk: Cursor, size: Int3): VoxModel {
  const voxels = chunk.bytes(4 * chunk.integer()).slice();
  let kept = 0;
  for (let at = 0; at < voxels.length; at += 4) {
    if (voxels[at]! >= size.x || voxels[at + 1]! >= size.y || voxels[at + 2]! >= size.z) {
      const cell = voxels.subarray(at, at + 3).join(',');
      refuse(`${chunk.place} has a voxel at ${cell}, outside its model of ${size.x} x ${size.y} x ${size.z}`);
    }
    // Colour 0 is empty space, which some exporters write out.
    if (voxels[at + 3] === 0) continue;
    if (kept < at) voxels.copyWithin(kept, at, at + 4);
    kept += 4;
  }
  return { size, voxels: voxels.subarray(0, kept) };
}

function readChunks(main: Cursor, frame: number) {
  const models: VoxModel[] = [];
  const nodes = new Map<number, SceneNode>();
  const layers = new Map<number, ReturnType<typeof labelOf>>();
  const materials = new Array<string>(256).fill('diffuse');
  let palette: Uint8Array | undefined;
  let size: Int3 | undefined;
  let isPack = false;
  for (const { id, contents } of main.chunks()) {
    if (id === 'PACK') {
      isPack = true;
    } else if (id === 'SIZE') {
      if (size) refuse(`the model before ${contents.place} has no XYZI chunk`);
      size = readSize(contents);
    } else if (id === 'XYZI') {
      models.push(readModel(contents, size ?? refuse(`${contents.place} has no SIZE chunk before it`)));
      size = undefined;
    } else if (id === 'RGBA') {
      // The chunk starts at colour 1.
      palette = new Uint8Array(4 * 256);
      palette.set(contents.bytes(4 * 255), 4);
    } else if (id === 'MATL' || id === 'MATT') {
      const color = contents.integer();
      const kind = id === 'MATT' ? OLD_MATERIALS[contents.integer()] : contents.attributes().get('_type');
      if (kind && color > 0 && color < 256) materials[color] = kind.replace(/^_/, '');
    } else if (id === 'LAYR') {
      layers.set(contents.integer(), labelOf(contents.attributes()));
    } else if (id === 'nTRN' || id === 'nGRP' || id === 'nSHP') {
      const node = contents.integer();
      if (nodes.has(node)) refuse(`${contents.place} is a second node ${node}`);
      nodes.set(node, nodeReaders[id](contents, frame));
    }
  }
  if (size) refuse('the last model has no XYZI chunk');
  if (models.length === 0) refuse('the file has no models');
  return { models, nodes, layers, materials, palette, isPack };
}

function boundsOf(instances: readonly VoxInstance[], models: readonly VoxModel[]): Bounds {
  const bounds = new Bounds();
  for (const { model, isVisible, position, axes } of instances) {
    const { size } = models[model]!;
    if (!isVisible || size.x * size.y * size.z === 0) continue;
    bounds.include(position);
    bounds.include(Int3.add(position, rotate(axes, Int3.sub(size, Int3.create(1, 1, 1)))));
  }
  return bounds;
}

export function readVox(bytes: Uint8Array, frame: number): VoxWorld {
  requireAtMost(bytes.length, MAX_BYTES, 'bytes');
  const file = new Cursor('the file', bytes, 4);
  const version = file.integer();
  if (version < 150 || version > 200)
    refuse(`the file is of version ${version}, and this release reads 150 to 200`);
  const main = file.chunk();
  if (main.id !== 'MAIN') refuse('the file has no MAIN chunk');
  const { models, nodes, layers, materials, palette, isPack } = readChunks(main.children, frame);
  // Before scene graphs, the models of a pack were the frames of an animation.
  const packFrames = isPack && nodes.size === 0 ? models.length : 0;
  const shown = packFrames > 0 ? [Math.min(frame, packFrames - 1)] : [...models.keys()];
  const instances = nodes.size > 0 ? listInstances({ models, nodes, layers }) : shown.map(placeAtOrigin);
  const { min: origin, size } = boundsOf(instances, models);
  const transforms = [...nodes.values()].filter(({ pose }) => pose);
  const codes = new Set(transforms.flatMap(({ rotationCodes = [] }) => rotationCodes));
  codes.delete(UNROTATED_CODE);
  return {
    format: 'vox',
    size,
    origin,
    models,
    instances,
    palette: palette ?? createDefaultPalette(),
    materials,
    frameCount: [...nodes.values()].reduce(
      (count, node) => Math.max(count, node.lastFrame + 1),
      packFrames || 1,
    ),
    stored: {
      version,
      hasPalette: palette !== undefined,
      transformCount: transforms.length,
      rotationCodes: [...codes].sort((a, b) => a - b),
    },
  };
}
