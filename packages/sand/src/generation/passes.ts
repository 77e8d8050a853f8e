import { Hasher, Random } from '@orrery/maths';
import {
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SandPoint } from '../cells/rect.js';
import type { SandCanvas } from './canvas.js';

/** One step in making a chunk. It may run for any chunk, at any time and more than once, so it keeps no state. */
export interface SandPass {
  /** Checkpoints name their passes, and open only in a world that has the same. */
  readonly key: string;
  /** Raise it when the pass makes other cells. */
  readonly version: number;
  generate(canvas: SandCanvas): void;
}

export interface SandSite extends SandPoint {
  /** The site's own. It starts the same for every chunk that the structure touches. */
  readonly random: Random;
  /** The world's. */
  readonly seed: number;
}

export interface SandStructureOptions {
  readonly key: string;
  readonly version: number;
  /** Each square of this many cells a side has at most one site, at a random place in it. */
  readonly spacing: number;
  /** That a square has its site. Default 1. */
  readonly chance?: number;
  /** How far from its site the structure may draw, in cells, along either axis. */
  readonly reach: number;
  /**
   * Moves a site within its square, or rejects it with undefined. A site that leaves its square is dropped. To
   * stand things on the ground, return the ground's height: only the square that holds it keeps its site.
   */
  place?(site: SandSite): SandPoint | undefined;
  /**
   * Draws the whole structure. The canvas keeps its own chunk's share. `canvas.get` sees earlier passes in that
   * chunk only, so it must not decide the shape.
   */
  build(canvas: SandCanvas, site: SandSite): void;
}

export function definePass(pass: SandPass): SandPass {
  requireOptions('definePass', pass, ['key', 'version', 'generate']);
  requireName('definePass', 'key', pass.key);
  requireInteger('definePass', 'version', pass.version, 0);
  requireFunction('definePass', 'generate', pass.generate);
  return pass;
}

/** A pass that scatters something which may span chunks. Sites are drawn in reading order of their squares. */
export function defineStructure(options: SandStructureOptions): SandPass {
  const operation = 'defineStructure';
  requireOptions(operation, options, ['key', 'version', 'spacing', 'chance', 'reach', 'place', 'build']);
  const key = requireName(operation, 'key', options.key);
  const spacing = requireInteger(operation, 'spacing', options.spacing, 1, 2 ** 24);
  const reach = requireInteger(operation, 'reach', options.reach, 0, 32 * spacing);
  const chance = requireNumber(operation, 'chance', options.chance ?? 1, 0, 1);
  requireFunction(operation, 'build', options.build);
  if (options.place !== undefined) requireFunction(operation, 'place', options.place);
  const salt = Number(BigInt.asUintN(32, new Hasher().string(key).digest()));

  function siteOf(seed: number, column: number, row: number): SandSite | undefined {
    const random = Random.create(seed, Random.uint32At(salt, column, row));
    if (!Random.chance(random, chance)) return undefined;
    const [left, top] = [column * spacing, row * spacing];
    const site = {
      x: left + Random.int(random, 0, spacing),
      y: top + Random.int(random, 0, spacing),
      random,
      seed,
    };
    const placed = options.place ? options.place(site) : site;
    if (!placed) return undefined;
    const { x, y } = placed;
    // Only the square that a site lies in is asked for it, so one that left its square would be drawn in part.
    const isInside = x >= left && x < left + spacing && y >= top && y < top + spacing;
    return isInside ? { x, y, random, seed } : undefined;
  }

  return definePass({
    key,
    version: options.version,
    generate(canvas) {
      const [left, right] = [canvas.x - reach, canvas.x + canvas.width - 1 + reach];
      const [top, bottom] = [canvas.y - reach, canvas.y + canvas.height - 1 + reach];
      for (let row = Math.floor(top / spacing); row * spacing <= bottom; row++) {
        for (let column = Math.floor(left / spacing); column * spacing <= right; column++) {
          const site = siteOf(canvas.seed, column, row);
          if (site && site.x >= left && site.x <= right && site.y >= top && site.y <= bottom) {
            options.build(canvas, site);
          }
        }
      }
    },
  });
}
