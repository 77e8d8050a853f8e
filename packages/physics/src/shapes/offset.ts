import { Quat, Vec3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import { present, type Space, type Turn } from '../space.js';
import type { Definition } from './definition.js';
import { Scaler, UNIT_SCALE } from './scaler.js';
import { quatOfAngle } from './solid.js';
import type { CompoundPart } from './types.js';

/** A shape that stands at a pose from its origin: a compound, or the same kind with its points moved. */
export function offsetShape(
  operation: string,
  { shape, space }: Definition,
  position: Vec3,
  turn: Turn,
): object {
  const rotation = space.isPlanar ? quatOfAngle(turn.x) : turn;
  const move = (point: Vec3) => present(space, Vec3.add(position, Quat.rotate(rotation, point)));
  if ('grid' in shape)
    throw new OrreryError(
      'unsupported-shape',
      operation,
      `a ${shape.type} cannot be attached. Use a compound.`,
    );
  if (Vec3.length(position) === 0 && Vec3.length(turn) === 0) return shape;
  if ('points' in shape)
    return {
      ...shape,
      points: new Scaler(operation, space, UNIT_SCALE).points(shape.points as number[]).map(move),
    };
  const parts = (shape.type === 'compound' ? shape.parts : [{ shape }]) as readonly CompoundPart[];
  return {
    type: 'compound',
    parts: parts.map((part) => ({
      ...part,
      position: move(part.position ? space.parseVector(operation, 'position', part.position) : Vec3.create()),
      rotation: turnedBy(space, turn, part.rotation),
    })),
    material: shape.material,
  };
}

function turnedBy(space: Space, turn: Turn, own: unknown): unknown {
  if (space.isPlanar) return turn.x + ((own as number | undefined) ?? 0);
  return Quat.mul(turn, (own as Quat | undefined) ?? space.noTurn);
}
