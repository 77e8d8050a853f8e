// Runs in Chromium, bundled by esbuild with no plugin, as a host's page would be.

import { AtmosWorld, airMoles, realGases } from '@orrery/api';
import { mountViewer } from '../dist/index.js';

function createWorld(side) {
  const world = new AtmosWorld({ config: { gases: realGases } });
  const deck = world.createSimulation({ flat: true, chunkSize: { x: side, y: side } });
  for (let index = 0; index < 6; index++) deck.createChunk({ x: index % 3, y: Math.floor(index / 3) });
  deck.editBox({ min: { x: 0, y: 0 }, max: { x: 3 * side, y: 2 * side }, gases: airMoles() });
  return { world, deck };
}

function mount(options) {
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = 'width: 700px; height: 420px';
  const viewer = mountViewer(element, options);
  return { viewer, element, root: element.firstChild.shadowRoot };
}

const nextFrame = () => new Promise(requestAnimationFrame);

async function watchHost() {
  const { world, deck } = createWorld(4);
  const { viewer, element, root } = mount({ simulation: world });
  const costOf = async (change) => {
    const before = { ...viewer.stats };
    await change();
    await viewer.whenIdle();
    return {
      uploads: viewer.stats.chunkUploads - before.chunkUploads,
      bytes: viewer.stats.uploadedBytes - before.uploadedBytes,
    };
  };
  const opening = await costOf(() => {});
  const stillTick = await costOf(() => world.tick());
  const recolouring = await costOf(() => deck.editBox({ min: { x: 1, y: 1 }, clearGas: true }));
  const remeshing = await costOf(() =>
    viewer.run({ op: 'editRegion', min: { x: 1, y: 1 }, classification: 'solid' }),
  );
  const { drawCalls, frameCount } = viewer.stats;
  for (let frame = 0; frame < 10; frame++) await nextFrame();
  const idleFrames = viewer.stats.frameCount - frameCount;

  // Without being asked, it follows the host.
  world.tick();
  while (!root.textContent.includes('Tick 2')) await nextFrame();
  const hasPlay = root.querySelector('[aria-label=Play]') !== null;
  viewer.dispose();
  world.tick();
  const after = {
    children: element.children.length,
    tick: world.tickCount,
    voxel: deck.sample({ x: 1, y: 1 }).classification,
  };
  return { opening, stillTick, recolouring, remeshing, drawCalls, idleFrames, hasPlay, after };
}

async function controlHost() {
  const { world } = createWorld(32);
  const { viewer, root } = mount({ simulation: world, controlsTime: true });
  const ticks = [];
  await viewer.whenIdle();
  for (const label of ['Step forward', 'Step forward', 'Step back']) {
    root.querySelector(`[aria-label="${label}"]`).click();
    await viewer.whenIdle();
    ticks.push(world.tickCount);
  }
  viewer.dispose();
  return { ticks, drawCalls: viewer.stats.drawCalls };
}

const BAD_FILE = {
  op: 'openFile',
  name: 'bad.json',
  bytes: new TextEncoder().encode('{ "members": [{ "kind": "atmos", "tickRate": -1 }] }'),
};

async function lackWorker() {
  globalThis.Worker = class extends Worker {
    constructor() {
      super('data:text/javascript,throw 0');
      this.addEventListener('error', (event) => event.preventDefault());
    }
  };
  const { viewer, root } = mount({ scene: 'docking' });
  const { tick } = await viewer.run({ op: 'tick' });
  root.querySelector('[aria-label=About]').click();
  await viewer.whenIdle();
  const { textContent } = root;
  viewer.dispose();
  return { tick, textContent };
}

async function useWorker() {
  const { viewer, root } = mount({ scene: 'no-such-scene' });
  await viewer.whenIdle();
  const shown = [root.querySelector('h1').textContent, root.querySelector('[role=alert]').textContent];
  const failure = await viewer.run({ op: 'removeChunk', chunk: { x: 99, y: 0 } }).catch(({ code }) => code);
  const mistake = await viewer.run(BAD_FILE).catch((error) => ({ ...error, message: error.message }));
  root.querySelector('[aria-label=About]').click();
  await viewer.whenIdle();
  shown.push(root.querySelector('dialog').textContent);
  const unanswered = viewer.run({ op: 'tick', count: 10_000 }).catch(({ code }) => code);
  await nextFrame();
  viewer.dispose();
  return {
    shown,
    failure,
    mistake,
    unanswered: await unanswered,
    afterDisposal: await viewer.run({ op: 'status' }).catch(({ code }) => code),
  };
}

export default async function run() {
  const errors = [];
  console.error = (error) => errors.push(String(error));
  addEventListener('error', ({ message }) => errors.push(message));
  addEventListener('unhandledrejection', ({ reason }) => errors.push(String(reason)));
  return {
    watched: await watchHost(),
    controlled: await controlHost(),
    apart: await useWorker(),
    alone: await lackWorker(),
    errors,
  };
}
