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

/** The keyframes on either side of `frame`. Before the first and after the last, they are the same one. */
function readKeyframes<T extends Keyframe>(chunk: Cursor, frame: number, readOne: () => T) {
  const all = chunk.list(MAX_KEYFRAMES, 'keyframes in one node', readOne).sort((a, b) => a.frame - b.frame);
  if (all.length === 0) refuse(`${chunk.place} has no frames`);
  const before = all.findLast((key) => key.frame <= frame) ?? all[0]!;
  return { all, before, after: all.find((key) => key.frame > frame) ?? before, lastFrame: all.at(-1)!.frame };
}

const frameOf = (chunk: Cursor, attributes: Attributes): number =>
  readNumbers(chunk, attributes, '_f', [0])[0]!;

export function readTransform(chunk: Cursor, frame: number): SceneNode {
  const label = labelOf(chunk.attributes());
  const [child, _reserved, layer] = [chunk.integer(), chunk.integer(), chunk.integer()];
  const { all, before, after, lastFrame } = readKeyframes(chunk, frame, () => {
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
  return { ...label, children: [child], lastFrame, pose, layer, rotationCodes: all.map(({ code }) => code) };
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
  const label = labelOf(chunk.attributes());
  const { before, lastFrame } = readKeyframes(chunk, frame, () => ({
    model: chunk.integer(),
    frame: frameOf(chunk, chunk.attributes()),
  }));
  return { ...label, children: [], lastFrame, model: before.model };
}
