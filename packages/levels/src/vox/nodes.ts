import { Int3 } from '@orrery/maths';
import { show } from '@orrery/runtime/engine';
import { refuse } from '../refuse.js';
import type { Attributes, Cursor } from './chunks.js';
import { type Pose, UNROTATED_CODE, unpackRotation } from './pose.js';

const MAX_KEYFRAMES = 65_536;
const MAX_CHILDREN = 2 ** 18;

/** A node of the scene graph, as it is at one frame. */
export interface SceneNode {
  readonly name: string;
  readonly hidden: boolean;
  readonly children: readonly number[];
  readonly lastFrame: number;
  /** Of a transform. */
  readonly pose?: Pose;
  readonly layer?: number;
  readonly rotationCodes?: readonly number[];
  /** Of a shape. */
  readonly model?: number;
}

interface Keyframe {
  readonly frame: number;
}

export function labelOf(attributes: Attributes): { name: string; hidden: boolean } {
  return { name: attributes.get('_name') ?? '', hidden: attributes.get('_hidden') === '1' };
}

function readNumbers({ place }: Cursor, attributes: Attributes, key: string, fallback: number[]): number[] {
  const text = attributes.get(key);
  if (text === undefined) return fallback;
  const words = text.trim().split(/\s+/);
  if (words.length === fallback.length && words.every((word) => /^-?\d{1,9}(\.0*)?$/.test(word))) {
    return words.map((word) => Number(word) + 0);
  }
  return refuse(`${place} has ${show(text)} as its ${key}, which should be like "${fallback.join(' ')}"`);
}

/**
 * The keyframes on either side of the frame at which a node stands. Before the first and after the last they are the
 * same one, unless the node loops: it then repeats the frames from its first keyframe to its last, both ways.
 */
function readKeyframes<T extends Keyframe>(
  chunk: Cursor,
  node: Attributes,
  wanted: number,
  readOne: () => T,
) {
  const all = chunk.list(MAX_KEYFRAMES, 'keyframes in one node', readOne).sort((a, b) => a.frame - b.frame);
  if (all.length === 0) refuse(`${chunk.place} has no frames`);
  const [firstFrame, lastFrame] = [all[0]!.frame, all.at(-1)!.frame];
  const period = lastFrame - firstFrame + 1;
  const frame =
    node.get('_loop') === '1' ? wanted - period * Math.floor((wanted - firstFrame) / period) : wanted;
  const before = all.findLast((key) => key.frame <= frame) ?? all[0]!;
  return { all, frame, before, after: all.find((key) => key.frame > frame) ?? before, lastFrame };
}

const frameOf = (chunk: Cursor, attributes: Attributes): number =>
  readNumbers(chunk, attributes, '_f', [0])[0]!;

export function readTransform(chunk: Cursor, wanted: number): SceneNode {
  const node = chunk.attributes();
  const [child, _reserved, layer] = [chunk.integer(), chunk.integer(), chunk.integer()];
  const { all, frame, before, after, lastFrame } = readKeyframes(chunk, node, wanted, () => {
    const attributes = chunk.attributes();
    const code = readNumbers(chunk, attributes, '_r', [UNROTATED_CODE])[0]!;
    const axes =
      unpackRotation(code) ?? refuse(`${chunk.place} has ${code} as its _r, which is not a rotation`);
    return {
      frame: frameOf(chunk, attributes),
      code,
      axes,
      at: readNumbers(chunk, attributes, '_t', [0, 0, 0]),
    };
  });
  // A move is spread over the frames between two keyframes, but a turn happens at once.
  const span = after.frame - before.frame;
  const at = before.at.map((from, axis) =>
    span === 0 ? from : Math.trunc(from + ((after.at[axis]! - from) * (frame - before.frame)) / span) + 0,
  );
  const pose = { axes: before.axes, translation: Int3.create(...at) };
  return {
    ...labelOf(node),
    children: [child],
    lastFrame,
    pose,
    layer,
    rotationCodes: all.map(({ code }) => code),
  };
}

export function readGroup(chunk: Cursor): SceneNode {
  const label = labelOf(chunk.attributes());
  return {
    ...label,
    children: chunk.list(MAX_CHILDREN, 'nodes in one group', () => chunk.integer()),
    lastFrame: 0,
  };
}

export function readShape(chunk: Cursor, frame: number): SceneNode {
  const node = chunk.attributes();
  const { before, lastFrame } = readKeyframes(chunk, node, frame, () => ({
    model: chunk.integer(),
    frame: frameOf(chunk, chunk.attributes()),
  }));
  return { ...labelOf(node), children: [], lastFrame, model: before.model };
}
