import { mountViewer } from '../dist/index.js';

// Pixels: twice what the gallery shows.
const WIDTH = 208;
const HEIGHT = 124;
/** The share of the view's width that is kept, which leaves out the margin that it has for its tools. */
const CROP = 0.88;
/** How far into a scene's run its picture is taken, unless it is listed here by tick. */
const SHARE = 0.2;
const TICKS = {
  'station-breach': 90,
  wildfire: 45,
  'tumble-3d': 75,
  bullets: 12,
  ragdolls: 40,
  everything: 470,
  'pile-3d': 0,
  'pyramid-2d': 0,
};

function shrink(view) {
  const picture = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  const context = Object.assign(picture.getContext('2d'), { imageSmoothingQuality: 'high' });
  const [width, height] = [CROP * view.width, (CROP * view.width * HEIGHT) / WIDTH];
  context.drawImage(
    view,
    (view.width - width) / 2,
    (view.height - height) / 2,
    width,
    height,
    0,
    0,
    WIDTH,
    HEIGHT,
  );
  return picture.toDataURL('image/webp', 0.85);
}

export default async function draw(wanted) {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, options) {
    return getContext.call(this, type, { ...options, preserveDrawingBuffer: true });
  };
  document.body.style.cssText = 'width: 560px; height: 560px';
  const viewer = mountViewer(document.body);
  const { shadowRoot } = document.querySelector('orrery-viewer');
  const pictures = [];
  for (const { name, ticks } of (await viewer.run({ op: 'listScenes' })).scenes) {
    if (!wanted.includes(name)) continue;
    await viewer.run({ op: 'openScene', scene: name });
    await viewer.run({ op: 'tick', count: TICKS[name] ?? Math.round(SHARE * ticks) });
    await viewer.whenIdle();
    const view = shadowRoot.querySelector('.canvas:not([hidden]) canvas');
    if (view) pictures.push([name, shrink(view)]);
  }
  return pictures;
}
