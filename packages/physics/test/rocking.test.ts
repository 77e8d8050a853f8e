import { Quat } from '@orrery/maths';
import { expect, it } from 'vitest';
import { about, circle, cuboid, in2D, in3D, p, run, sphere, v, withFloor } from './support.js';

const GRIP = { material: { friction: 2 } };

function rolyPoly3D(shape, settings) {
  const { physics } = withFloor(in3D, {}, { settings });
  const rotation = Quat.mul(about(v(0, 0, 1), 0.4), about(v(1), Math.PI / 2));
  const options = { shape, rotation, position: v(0, 0.5), centerOfMassOffset: v(0, 0, 0.2), ...GRIP };
  const body = physics.createBody(options);
  return [physics, () => body.angularVelocity.z];
}

const rockers = {
  'a weighted ball': (settings) => rolyPoly3D(sphere(), settings),
  'a weighted cylinder': (settings) => rolyPoly3D({ type: 'cylinder', radius: 0.5, height: 1 }, settings),
  'a weighted circle'(settings) {
    const { physics } = withFloor(in2D, {}, { settings });
    const options = { position: p(0, 0.5), rotation: 0.4, centerOfMassOffset: p(0, -0.2), ...GRIP };
    const body = physics.createBody2D({ shape: circle(), ...options });
    return [physics, () => body.angularVelocity];
  },
  'a plank on a ball'(settings) {
    const { physics } = withFloor(in3D, {}, { settings });
    physics.createCollider({ shape: sphere(), position: v(0, 1) });
    const options = { position: v(0, 1.55), angularVelocity: v(0, 0, 0.3), ...GRIP };
    const body = physics.createBody({ shape: cuboid(2, 0.1, 0.5), ...options });
    return [physics, () => body.angularVelocity.z];
  },
};

it.each(Object.keys(rockers).flatMap((name) => [4, 8].map((substeps) => [name, substeps])))(
  '%s keeps its swing for 20 seconds at %i substeps',
  (name, substeps) => {
    const [physics, spin] = rockers[name]({ substeps, sleep: false });
    const peaks = [0, 0, 0, 0, 0];
    run(physics, 1200, (tick) => {
      const stretch = Math.floor(tick / 240);
      peaks[stretch] = Math.max(peaks[stretch], Math.abs(spin()));
    });
    expect(peaks[0]).toBeGreaterThan(0.2);
    expect(peaks[4] / peaks[0]).toBeLessThan(1.005);
    expect(peaks[4] / peaks[0]).toBeGreaterThan(0.9);
  },
);
