import { hashCell } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { Int3 } from '@orrery/maths';
import type { StackAccess } from '@orrery/runtime';
import { requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { catalogShape, type ResourceAmounts, type ResourceCatalog } from '../mapping/catalog.js';
import {
  addTo,
  digestOf,
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
} from '../service.js';
import { amountsShape, objectWith } from '../shapes.js';
import { cellsJoinedTo, hitsIn, sumFuel } from './hits.js';

/** The game's own stores. The service keeps no goods, and destroys them only through this. */
export interface Inventory {
  /** What the target holds, or undefined if it is not a store. */
  list(targetId: number, stack: StackAccess): ResourceAmounts | undefined;
  remove(
    loss: { readonly targetId: number; readonly resource: string; readonly amount: number },
    stack: StackAccess,
  ): void;
}

export interface StoredGoodsOptions extends FireServiceOptions {
  readonly catalog: ResourceCatalog;
  readonly inventory: Inventory;
  /** The most flashes and blasts in one tick. Further hazardous goods wait for a later one. Default 4. */
  readonly maxHazardsPerTick?: number | undefined;
  /** Cells that a blast heats on each side, 0 to 8, whatever the amount. A flash reaches one at most. Default 2. */
  readonly blastRadius?: number | undefined;
}

export interface StoredGoodsState extends FireServiceState {
  /** Stores that burnt out while hazardous goods in them were waiting their turn, each with its last cell. */
  burntOut: Record<number, number>;
  counters: {
    storesHit: number;
    lostByResource: Record<string, number>;
    /** Stacks of goods that were in a burning store and do not burn. */
    skippedNonBurnable: number;
    /** The same for each resource that the catalogue lacks. */
    unknownResources: Record<string, number>;
    /** Flashes and blasts. */
    hazards: number;
    deferredHazards: number;
  };
}

export type StoredGoods = FireService<StoredGoodsState>;

const ROUNDING_STREAM = 24;
const HAZARD_HEAT = { volatile: 6, explosive: 15 };

function release(
  { fire }: Session<StoredGoodsState>,
  cellIndex: number,
  addHeat: number,
  radius: number,
): void {
  const origin = Int3.sub(fire.grid.positionOf(cellIndex), { x: radius, y: radius, z: radius });
  const side = 2 * radius + 1;
  const cells = fire.grid.cellsIn({ origin, size: { x: side, y: side, z: side } });
  fire.registerChanges(cells.map((cell) => ({ cell, addHeat })));
}

/**
 * Burns what is inside a store, apart from any damage to the store itself.
 *
 * - A store is the cells with one target id that touch each other. When it loses b units of fuel and has r left,
 *   a good of flammability f loses (1 + f)·b / (r + (1 + f)·b) of its amount, rounded by a roll. So the last
 *   unit takes all that is left.
 * - A `volatile` good adds 6 heat within one cell each time that some burns. An `explosive` adds 15 within
 *   `blastRadius` (2). Neither grows with the amount or stops at walls.
 * - At most `maxHazardsPerTick` (4) go off in a tick. The others wait for their store's next hit, or for the
 *   next tick if it has burnt out.
 */
export function defineStoredGoods(options: StoredGoodsOptions): StoredGoods {
  const { catalog, inventory, maxHazardsPerTick, blastRadius, ...common } = requireServiceOptions(
    'defineStoredGoods',
    options,
    {
      catalog: catalogShape(),
      inventory: objectWith<Inventory>(['list', 'remove'], 'an object with list and remove'),
      maxHazardsPerTick: z._default(wholeNumber(0), 4),
      blastRadius: z._default(wholeNumber(0, 8), 2),
    },
  );
  const goodsShape = z.optional(amountsShape());

  function burnStore(
    session: Session<StoredGoodsState>,
    targetId: number,
    cellIndex: number,
    measure: () => { readonly burntNow: number; readonly left: number },
    hazardLimit: number,
  ): void {
    const {
      fire,
      stack,
      state: { counters, burntOut },
      attempt,
    } = session;
    delete burntOut[targetId];
    const goods = attempt(() =>
      requireSchema('inventory.list', 'its result', inventory.list(targetId, stack), goodsShape),
    );
    if (!goods) return;
    counters.storesHit++;
    const { burntNow, left } = measure();
    for (const resource of Object.keys(goods).sort()) {
      const held = goods[resource]!;
      const entry = catalog.get(resource);
      if (held === 0) continue;
      if (!entry) {
        addTo(counters.unknownResources, resource, 1);
      } else if (entry.fuelValue === 0 && !entry.hazard) {
        counters.skippedNonBurnable++;
      } else if (entry.hazard && counters.hazards >= hazardLimit) {
        counters.deferredHazards++;
        if (left === 0 && maxHazardsPerTick > 0) burntOut[targetId] = cellIndex;
      } else {
        // Flammable goods go first, and the last of the store's fuel takes all that is left.
        const pace = (1 + entry.flammability) * burntNow;
        const share = entry.hazard === 'explosive' ? 1 : pace / (left + pace);
        // Rounding up would empty a large store long before it had burnt.
        const roll = hashCell(cellIndex, fire.lastStep.tick, fire.seed, ROUNDING_STREAM) / 2 ** 32;
        const amount = share === 1 ? held : Math.min(held, Math.floor(held * share + roll));
        if (amount === 0) continue;
        const isRemoved = attempt(() => {
          inventory.remove({ targetId, resource, amount }, stack);
          return true;
        });
        if (!isRemoved) continue;
        addTo(counters.lostByResource, resource, amount);
        if (!entry.hazard) continue;
        counters.hazards++;
        release(
          session,
          cellIndex,
          HAZARD_HEAT[entry.hazard],
          entry.hazard === 'volatile' ? Math.min(1, blastRadius) : blastRadius,
        );
      }
    }
  }

  const counters = {
    storesHit: 0,
    lostByResource: {},
    skippedNonBurnable: 0,
    unknownResources: {},
    hazards: 0,
    deferredHazards: 0,
  };
  return new ServiceBuilder<StoredGoodsState>(common, {
    defaultKey: 'fire-goods',
    state: { burntOut: {}, counters },
    options: { catalog: digestOf(catalog.resources), maxHazardsPerTick, blastRadius },
    stateShapes: (cellIndex) => ({ burntOut: z.record(z.string(), cellIndex) }),
    onStep(session) {
      const { fire, state } = session;
      const hazardLimit = state.counters.hazards + maxHazardsPerTick;
      for (const [targetId, cell] of Object.entries(state.burntOut))
        burnStore(session, Number(targetId), cell, () => ({ burntNow: 1, left: 0 }), hazardLimit);
      for (const [targetId, hits] of hitsIn(fire.lastStep.deltas)) {
        if (targetId === 0) continue;
        const { cellIndex } = hits.reduce((a, b) => (b.before.fuel < a.before.fuel ? b : a));
        burnStore(
          session,
          targetId,
          cellIndex,
          () => sumFuel(fire, hits, cellsJoinedTo(fire, hits)),
          hazardLimit,
        );
      }
    },
  }).build({});
}
