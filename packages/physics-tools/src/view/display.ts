import type { Frame, FrameRequest } from '@orrery/toolkit';
import { keepIfSame } from '@orrery/toolkit/view';
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { BodyColumns, DebugLayer, PhysicsFrame, ShapeFrame } from '../frames/frame.js';
import { type BodyColoring, type BodyPainter, createBodyPainter } from './body-colors.js';

export interface BodySet {
  readonly member: string;
  readonly shapes: ReadonlyMap<number, ShapeFrame>;
  readonly bodies: BodyColumns;
  readonly lines: PhysicsFrame['lines'];
}

const DEBUG_LAYERS = ['contacts', 'joints', 'bounds', 'velocities'] as const;
const defaultLayers = {
  bodies: true,
  seeThrough: false,
  contacts: false,
  joints: true,
  bounds: false,
  velocities: false,
};
/** Among more bodies than this, joints start hidden, since their lines would bury the shapes. */
const MOST_JOINTED_BODIES = 300;

function mergeBodies(old: readonly BodySet[], { member, shapes, bodies, lines }: PhysicsFrame): BodySet {
  const before = old.find((set) => set.member === member);
  if (before && !bodies && !lines) return before;
  const columns = bodies ?? before!.bodies;
  const used = new Set(columns.shapeKeys);
  const known = [...(before?.shapes.values() ?? []), ...shapes].filter(({ key }) => used.has(key));
  return {
    member,
    bodies: columns,
    lines: lines ?? before?.lines,
    shapes: new Map(known.map((shape) => [shape.key, shape])),
  };
}

/** The page's copy of the bodies, and how they are shown. */
export class BodyDisplay {
  readonly sets: Signal<readonly BodySet[]> = signal([]);
  readonly layers: Signal<Record<DebugLayer | 'bodies' | 'seeThrough', boolean>> = signal(defaultLayers);
  readonly coloring: Signal<BodyColoring> = signal('identity');
  readonly painter: ReadonlySignal<BodyPainter> = computed(() => createBodyPainter(this.coloring.value));
  readonly shapes: ReadonlySignal<readonly ShapeFrame[]> = computed(() =>
    this.sets.value.flatMap(({ shapes }) => [...shapes.values()]),
  );

  setOf(member: string): BodySet | undefined {
    return this.sets.value.find((each) => each.member === member);
  }

  frameOptions(): FrameRequest {
    return { debug: DEBUG_LAYERS.filter((layer) => this.layers.value[layer]) };
  }

  apply({ physics }: Frame): void {
    const old = this.sets.peek();
    this.sets.value = keepIfSame(
      old,
      physics.map((frame) => mergeBodies(old, frame)),
    );
  }

  reset(): void {
    const count = this.sets.value.reduce((sum, { bodies }) => sum + bodies.ids.length, 0);
    this.layers.value = { ...defaultLayers, joints: count <= MOST_JOINTED_BODIES };
  }
}
