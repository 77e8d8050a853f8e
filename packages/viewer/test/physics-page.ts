// A host's page with one plug-in. It is both measured as a bundle and run in Chromium.

import { PhysicsContext } from '@orrery/physics';
import { physicsPlugin } from '@orrery/physics-tools/view';
import { mountViewer } from '../dist/core.js';

async function look(options) {
  const viewer = mountViewer(document.body, { plugins: [physicsPlugin], ...options });
  await viewer.run({ op: 'tick', count: 2 });
  await viewer.whenIdle();
  const root = document.querySelector('orrery-viewer').shadowRoot;
  const labelsOf = (selector) => [...root.querySelectorAll(selector)].map(({ ariaLabel }) => ariaLabel);
  const seen = {
    title: root.querySelector('h1').textContent,
    tools: labelsOf('[role=toolbar] button'),
    scenes: labelsOf('.gallery button:has(img)'),
    triangles: viewer.stats.triangles,
  };
  viewer.dispose();
  return seen;
}

export default async function run() {
  const errors = [];
  console.error = (error) => errors.push(String(error));
  addEventListener('error', ({ message }) => errors.push(message));
  document.body.style.cssText = 'width: 1100px; height: 420px';
  const simulation = new PhysicsContext();
  simulation.createBody({ shape: { type: 'cuboid', size: { x: 1, y: 1, z: 1 } } });
  return { own: await look({}), hosted: await look({ simulation, controlsTime: true }), errors };
}
