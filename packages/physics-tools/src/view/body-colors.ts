import { type Color, categoryColors, describeScale, type Legend, rampColor } from '@orrery/sim-drawer/core';
import type { BodyColumns, ShapeFrame } from '../frames/frame.js';

export type BodyColoring = 'identity' | 'sleep' | 'speed';

export interface BodyPainter {
  readonly legend: Legend;
  colorOf(bodies: BodyColumns, index: number): Color;
}

/** The values of `BodyColumns.states`. */
export const bodyStates = { static: 0, kinematic: 1, awake: 2, asleep: 3 } as const;

const STATIC: Color = [80, 86, 104];
const KINEMATIC: Color = [226, 228, 236];
const AWAKE: Color = [230, 159, 0];
const ASLEEP: Color = [40, 124, 190];
/** m/s. */
const TOP_SPEED = 10;

const LOOKS: Record<NonNullable<ShapeFrame['look']>, Color> = {
  fluid: [48, 140, 230],
  'one-way': [176, 128, 78],
  conveyor: [60, 176, 164],
  wheel: [40, 42, 50],
};
const TRIGGER: Color = [255, 200, 60];
const TERRAIN: Color = [104, 134, 92];

/** The colour of a shape that has its own, however bodies are coloured. */
export function colorOfShape({ look, isTrigger, shape }: ShapeFrame): Color | undefined {
  if (look) return LOOKS[look];
  if (isTrigger) return TRIGGER;
  return shape.type === 'height-field' ? TERRAIN : undefined;
}

/** Lighter with height, so that a step stands out from its floor, and walls that overlap do not flicker. */
function sceneryColor(height: number): Color {
  const lift = 4 + 40 * Math.tanh(Math.max(0, height));
  return [STATIC[0] + lift, STATIC[1] + lift, STATIC[2] + lift];
}

export function createBodyPainter(coloring: BodyColoring): BodyPainter {
  const fixed = [
    { label: 'static', color: STATIC },
    { label: 'kinematic', color: KINEMATIC },
  ];
  const speedColors = Array.from({ length: 65 }, (_, step) => rampColor(step / 64, 'plasma'));
  // In several tints, so that bodies which touch seldom look like one.
  const shades = categoryColors.flatMap(([red, green, blue]) =>
    [0.1, 0.25, 0.4, 0.55].map(
      (tint): Color => [red + tint * (235 - red), green + tint * (235 - green), blue + tint * (235 - blue)],
    ),
  );
  const legends: Record<BodyColoring, Legend> = {
    identity: {
      title: 'Bodies',
      swatches: [{ label: 'dynamic, in any colour', color: categoryColors[0]! }, ...fixed],
    },
    sleep: {
      title: 'Sleep',
      swatches: [{ label: 'awake', color: AWAKE }, { label: 'asleep', color: ASLEEP }, ...fixed],
    },
    speed: {
      title: 'Speed',
      scale: describeScale('plasma', { min: 0, max: TOP_SPEED }, { symbol: 'm/s', size: 1 }),
      swatches: fixed,
    },
  };
  return {
    legend: legends[coloring],
    colorOf({ ids, poses, states, speeds }, index) {
      if (states[index] === bodyStates.static) return sceneryColor(poses[7 * index + 1]!);
      if (states[index] === bodyStates.kinematic) return KINEMATIC;
      if (coloring === 'sleep') return states[index] === bodyStates.asleep ? ASLEEP : AWAKE;
      if (coloring === 'speed') return speedColors[Math.round(64 * Math.min(1, speeds[index]! / TOP_SPEED))]!;
      // Scrambled, so that rows of bodies do not come out in stripes.
      const scrambled = Math.imul(ids[index]! ^ (ids[index]! >>> 3), 0x9e3779b1);
      return shades[(Math.imul(scrambled ^ (scrambled >>> 15), 0x85ebca6b) >>> 16) % shades.length]!;
    },
  };
}
