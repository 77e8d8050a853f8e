import type { Body, PhysicsContext } from '@orrery/physics';
import { type EngineKind, type Meter, needs, type Probe, refuse, type World } from '@orrery/toolkit';
import { type Point, reference } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { bodyOf, speedOf } from './edits/bodies.js';

const bodyIn = (world: World, probe: Probe): Body =>
  bodyOf(world, { member: probe.member, body: needs(probe, 'body') });

const ofPosition = (axis: keyof Point): Meter<PhysicsContext> => ({
  unit: 'm',
  read: (_, probe, world) => bodyIn(world, probe).position[axis] ?? refuse('a 2D body has no z'),
});

export const bodyProbes: EngineKind<PhysicsContext>['probes'] = {
  input: () => ({ body: z.optional(reference()) }),
  quantities: {
    x: /* @__PURE__ */ ofPosition('x'),
    y: /* @__PURE__ */ ofPosition('y'),
    z: /* @__PURE__ */ ofPosition('z'),
    speed: { unit: 'm/s', read: (_, probe, world) => speedOf(bodyIn(world, probe)) },
  },
};
