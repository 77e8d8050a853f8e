import { formatHash } from '@orrery/maths';
import { builtInScenes, fireMember, startScene } from '@orrery/scenes';

// This file runs in Node and in a page.

export const fireScenes = builtInScenes.filter((scene) => scene.createFireField);

export async function run(stack, ticks) {
  for (let i = 0; i < ticks; i++) {
    await stack.whenReady();
    stack.tick();
  }
}

/** The fire's hash after 40 ticks of each scene, with the largest one shrunk. */
export async function hashScenes(options) {
  const hashes = {};
  for (const scene of fireScenes) {
    const size = scene.name === 'wildfire' ? { x: 32, y: 16, z: 14 } : undefined;
    const stack = startScene(scene, { seed: 1, size, ...options });
    await run(stack, 40);
    hashes[scene.name] = formatHash(stack.get(fireMember).computeStateHash());
    stack.dispose();
  }
  return hashes;
}

export default async function inPage() {
  const adapter = await navigator.gpu.requestAdapter();
  return hashScenes({ device: await adapter.requestDevice() });
}
