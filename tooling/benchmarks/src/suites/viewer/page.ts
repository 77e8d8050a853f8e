/// <reference lib="dom" />

import { Int3 } from '@orrery/maths';
import { mountViewer, type Viewer } from '@orrery/viewer';

/** Lists are the milliseconds of the page's thread in each frame. */
interface SceneFigures {
  readonly drawCalls: number;
  readonly opening: number[];
}

export interface PageFigures {
  readonly large: SceneFigures & {
    readonly recolouring: number[];
    readonly turning: number[];
    readonly turningUploads: number;
    readonly editUploads: number;
  };
  readonly small: SceneFigures;
  readonly coarse: SceneFigures;
}

const ROUNDS = 5;

/** The frames that `work` causes. */
async function framesOf(viewer: Viewer, work: () => unknown): Promise<number[]> {
  const times: number[] = [];
  let seen = viewer.stats.frameCount;
  let request = 0;
  function look(): void {
    if (viewer.stats.frameCount > seen) times.push(viewer.stats.frameMilliseconds);
    seen = viewer.stats.frameCount;
  }
  (function watch(): void {
    look();
    request = requestAnimationFrame(watch);
  })();
  await work();
  await viewer.whenIdle();
  cancelAnimationFrame(request);
  look();
  return times;
}

async function repeat(viewer: Viewer, work: (round: number) => unknown): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(...(await framesOf(viewer, () => work(round))));
  return times;
}

/** Opens a block of air, which the viewer shows cut away to half its height. */
async function openBlock(viewer: Viewer, side: number, counts: Int3): Promise<SceneFigures> {
  const chunkSize = Int3.create(side, side, side);
  const max = Int3.sub(Int3.mul(counts, chunkSize), Int3.create(1, 1, 1));
  const setup = [
    { op: 'addSimulation', chunkSize },
    ...Array.from({ length: counts.x * counts.y * counts.z }, (_, index) => ({
      op: 'addChunk',
      chunk: Int3.fromIndex(index, counts),
    })),
    { op: 'editRegion', min: Int3.create(), max, gases: 'air' },
  ];
  const opening = await framesOf(viewer, () =>
    viewer.run({ op: 'createProject', scene: { members: [{ kind: 'atmos' }], setup } }),
  );
  return { opening, drawCalls: viewer.stats.drawCalls };
}

export default async function measure(): Promise<PageFigures> {
  document.body.style.cssText = 'margin: 0; height: 720px';
  const viewer = mountViewer(document.body, { takesFocus: true });
  await viewer.whenIdle();
  const small = await openBlock(viewer, 4, { x: 8, y: 8, z: 4 });
  const coarse = await openBlock(viewer, 32, { x: 4, y: 4, z: 2 });
  const large = await openBlock(viewer, 16, { x: 8, y: 8, z: 4 });

  const coolAll = (round: number): Promise<unknown> =>
    viewer.run({
      op: 'editRegion',
      min: Int3.create(),
      max: Int3.create(127, 127, 63),
      temperature: 270 - 20 * round,
    });
  const recolouring = await repeat(viewer, coolAll);

  const canvas = document.querySelector('orrery-viewer')!.shadowRoot!.querySelector('canvas')!;
  const before = viewer.stats.chunkUploads;
  const turning = await repeat(viewer, () =>
    canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: 20, clientX: 640, clientY: 360 })),
  );
  const turningUploads = viewer.stats.chunkUploads - before;
  await framesOf(viewer, () => viewer.run({ op: 'clearVoxelGas', position: { x: 5, y: 5, z: 31 } }));
  const editUploads = viewer.stats.chunkUploads - before - turningUploads;
  viewer.dispose();
  return { small, coarse, large: { ...large, recolouring, turning, turningUploads, editUploads } };
}
