import { Vec3 } from '@orrery/maths';
import { invalidArgument, requireArray, show } from '@orrery/runtime/engine';
import { extrude } from '../mixed/extrude.js';
import { parseShape } from '../shapes/definition.js';
import { axesOf } from '../shapes/moments.js';
import { buildSolid } from '../shapes/solid.js';
import { parseSpace } from '../space.js';
import type { DrawCategory, DrawCommand } from './draw.js';
import { unitBoxWire, wireOf } from './wires.js';

/** Line segments, with two vertices each. */
export interface DebugLines {
  /** x, y and z for each vertex. */
  readonly positions: Float32Array;
  /** Red, green and blue for each vertex, from 0 to 1. */
  readonly colors: Float32Array;
}

const COLORS: Readonly<Record<DrawCategory, number>> = {
  dynamic: 0xffb347,
  sleeping: 0x7f8fa6,
  kinematic: 0x4fc3f7,
  static: 0x81c784,
  trigger: 0xce93d8,
  contact: 0xff5252,
  joint: 0xffee58,
  bounds: 0x8d6e63,
  velocity: 0x40c4aa,
  center: 0xffffff,
  query: 0xf48fb1,
};
/** Metres: half the width of the cross that stands for a point. */
const CROSS = 0.03;

type ShapeCommand = Extract<DrawCommand, { type: 'shape' }>;

/** The last wire of each shape. A context's shapes are frozen, and keep their identity. */
const wires = /* @__PURE__ */ new WeakMap<object, { form: string; wire: Float64Array }>();

function shapeWire({ shape, dimension, scale, halfThickness }: ShapeCommand): Float64Array {
  const form = `${dimension} ${scale.x} ${scale.y} ${scale.z} ${halfThickness}`;
  const known = wires.get(shape);
  if (known?.form === form) return known.wire;
  const space = parseSpace('tessellate', dimension);
  const solid = buildSolid('tessellate', space, parseShape('tessellate', space, shape).shape, scale);
  const isPrism = space.isPlanar && halfThickness > 0;
  const wire = wireOf(isPrism ? extrude(solid, halfThickness) : solid, space.isPlanar && !isPrism);
  if (Object.isFrozen(shape)) wires.set(shape, { form, wire });
  return wire;
}

function addShape(positions: number[], command: ShapeCommand, unitBox: Float64Array): void {
  const { shape, scale, position } = command;
  // Bounds are all different, and may be larger than any shape.
  const size = shape.type === 'cuboid' ? shape.size : undefined;
  const wire = size ? unitBox : shapeWire(command);
  const stretch = size ? [size.x * scale.x, size.y * scale.y, size.z * scale.z] : [2, 2, 2];
  const [u, v, w] = axesOf(command.rotation).map((axis, i) => Vec3.scale(axis, stretch[i]! / 2)) as [
    Vec3,
    Vec3,
    Vec3,
  ];
  for (let at = 0; at < wire.length; at += 3) {
    const x = wire[at]!;
    const y = wire[at + 1]!;
    const z = wire[at + 2]!;
    positions.push(
      position.x + u.x * x + v.x * y + w.x * z,
      position.y + u.y * x + v.y * y + w.y * z,
      position.z + u.z * x + v.z * y + w.z * z,
    );
  }
}

/** Turns draw commands into coloured lines, for a renderer that has nothing better. */
export function tessellate(commands: readonly DrawCommand[]): DebugLines {
  requireArray('tessellate', 'commands', commands);
  const positions: number[] = [];
  const unitBox = unitBoxWire();
  const addLine = (from: Vec3, to: Vec3): number => positions.push(from.x, from.y, from.z, to.x, to.y, to.z);
  const ends = commands.map((command: DrawCommand) => {
    if (command?.type === 'line') addLine(command.from, command.to);
    else if (command?.type === 'ray') addLine(command.origin, Vec3.add(command.origin, command.direction));
    else if (command?.type === 'shape') addShape(positions, command, unitBox);
    else if (command?.type === 'point') {
      for (const arm of [Vec3.create(CROSS, 0, 0), Vec3.create(0, CROSS, 0), Vec3.create(0, 0, CROSS)])
        addLine(Vec3.sub(command.position, arm), Vec3.add(command.position, arm));
    } else throw invalidArgument('tessellate', `${show(command)} is not a draw command.`);
    return positions.length;
  });
  const colors = new Float32Array(positions.length);
  let at = 0;
  for (const [index, end] of ends.entries()) {
    const color = COLORS[(commands[index] as DrawCommand).category];
    for (; at < end; at++) colors[at] = ((color >> (16 - 8 * (at % 3))) & 255) / 255;
  }
  return { positions: Float32Array.from(positions), colors };
}
