import { OrreryError, requireFunction, requireNumber } from '@orrery/runtime/engine';
import type { SandRect } from '../cells/rect.js';
import type { SandWorld } from '../world.js';
import { compose } from './compose.js';
import { HeatGlow } from './heat-glow.js';
import { FULL_LIGHT, LANE, LightMap } from './light-map.js';
import { Palette } from './palette.js';
import { shadeTile, shadeTileFlat } from './shading.js';
import { FRINGE, Sheet } from './sheet.js';
import { drawBodies, drawParticles, type Layer } from './sprites.js';
import { surveyTile } from './survey.js';
import { TILE_SIZE } from './tiles.js';
import { checkView, type SandView } from './view.js';
import { Waves } from './waves.js';

export interface SandPicture extends SandRect {
  /** Red, green, blue and alpha for each cell, in reading order, as `ImageData` and textures take them. */
  readonly pixels: Uint8ClampedArray;
  /** The point lights that reached the view, those of glowing cells included. */
  readonly lightCount: number;
  /** The ray samples that they took. */
  readonly sampleCount: number;
}

/** All that is sized for one view. */
interface Canvas {
  readonly sheet: Sheet;
  readonly layer: Layer;
  readonly map: LightMap;
}

/** Draws a world into pixels. It needs no DOM or GPU, and never changes the world's state. */
export class SandRenderer {
  readonly #world: SandWorld;
  readonly #waves = new Waves();
  readonly #heat = new HeatGlow();
  #stopListening: (() => void) | undefined;
  #canvas: Canvas | undefined;

  /** It hears splashes from now on. Give each camera a renderer of its own, since it keeps what it last saw. */
  constructor(world: SandWorld) {
    requireFunction('new SandRenderer', 'world.onSplash', world?.onSplash);
    this.#world = world;
    this.#stopListening = world.onSplash((splash) => this.#waves.add(splash, this.#seconds));
  }

  /** Waves follow the world's own time, so they pause and rewind with it. */
  get #seconds(): number {
    return this.#world.tickCount / this.#world.info.tickRate;
  }

  draw(view: SandView): SandPicture {
    if (!this.#stopListening)
      throw new OrreryError('disposed', 'draw', 'this renderer has been disposed. Create a new one.');
    const world = this.#world;
    const settings = checkView(view);
    const { sheet, layer, map } = this.#prepare(settings);
    sheet.showObstacles(settings.bodies);
    sheet.update(world, settings, surveyTile, settings.edges ? shadeTile : shadeTileFlat);

    const area = sheet.place(settings, FRINGE);
    const [start, end] = [area.y * sheet.width, (area.y + area.height) * sheet.width];
    layer.front.set(sheet.front.subarray(start, end), start);
    layer.traits.set(sheet.traits.subarray(start, end), start);
    map.emission.set(sheet.emission);
    if (settings.heat) this.#heat.draw(world, sheet, settings, layer, map.emission, area);
    if (settings.waves) this.#waves.draw(sheet, layer, sheet.place(settings, FRINGE / 2), this.#seconds);
    if (settings.particles) drawParticles(world, sheet, settings, layer, map.emission);
    if (settings.bodies) drawBodies(world, sheet, settings, layer);
    map.update(world, settings);
    compose(sheet, layer, map, settings, this.#seconds);

    const { x, y, width, height, out: pixels } = settings;
    return { x, y, width, height, pixels, lightCount: map.lightCount, sampleCount: map.sampleCount };
  }

  /**
   * The red, green and blue that multiplied a place in the last picture, for lighting your own sprites. 1 leaves a
   * colour as it is. A place outside the picture gives the light at its edge.
   */
  lightAt(x: number, y: number): [red: number, green: number, blue: number] {
    requireNumber('lightAt', 'x', x);
    requireNumber('lightAt', 'y', y);
    if (!this.#canvas) return [1, 1, 1];
    const { sheet, map } = this.#canvas;
    const column = Math.max(map.box.left, Math.min(map.box.right - 1, Math.floor((x - sheet.x) / TILE_SIZE)));
    const row = Math.max(map.box.top, Math.min(map.box.bottom - 1, Math.floor((y - sheet.y) / TILE_SIZE)));
    const channel = (lane: number): number =>
      ((map.light[row * sheet.columns + column]! >> (lane * LANE)) & 255) / FULL_LIGHT;
    return [channel(0), channel(1), channel(2)];
  }

  /** Stops listening to the world. */
  dispose(): void {
    this.#stopListening?.();
    this.#stopListening = this.#canvas = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #prepare(view: SandRect): Canvas {
    const { materials } = this.#world;
    const last = this.#canvas?.sheet;
    const palette = last?.palette.materials === materials ? last.palette : new Palette(materials);
    if (last?.palette === palette && last.suits(view)) return this.#canvas!;
    const sheet = new Sheet(view, palette);
    const layer = { front: sheet.front.slice(), traits: sheet.traits.slice() };
    this.#canvas = { sheet, layer, map: new LightMap(sheet) };
    return this.#canvas;
  }
}
