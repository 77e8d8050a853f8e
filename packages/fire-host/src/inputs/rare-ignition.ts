import { type CellAddress, hashCell } from '@orrery/fire-core';
import { pow } from '@orrery/maths';
import type { StackAccess } from '@orrery/runtime';
import { requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import {
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  quarterSecondsOf,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
} from '../service.js';
import { callbackShape, cellShape } from '../shapes.js';

export interface IgnitionCandidate {
  readonly cell: CellAddress;
  /** A plain `building` never ignites by itself, and living `vegetation` only when a drought has dried it. */
  readonly kind: 'fire-using-building' | 'building' | 'dead-vegetation' | 'vegetation';
  /** Keeps living vegetation from drying, and cuts any other risk to a tenth. */
  readonly isIrrigated?: boolean | undefined;
}

export interface RareIgnitionOptions extends FireServiceOptions {
  candidates(stack: StackAccess): Iterable<IgnitionCandidate>;
  /** Default: never. */
  readonly isDrought?: ((stack: StackAccess) => boolean) | undefined;
  /** The chance for one eligible candidate in a quarter of a second. Default one in a million. */
  readonly chance?: number | undefined;
  /** How much a drought multiplies the chance for dead vegetation and fire-using buildings. Default 4. */
  readonly droughtFactor?: number | undefined;
  readonly onIgnition?: ((cellIndex: number, stack: StackAccess) => void) | undefined;
}

export interface RareIgnitionState extends FireServiceState {
  /** The state's copy of the option, which `setChance` changes. */
  chance: number;
  counters: {
    candidates: number;
    skippedIneligible: number;
    skippedWet: number;
    rolls: number;
    ignitions: number;
  };
}

export interface RareIgnition extends FireService<RareIgnitionState> {
  /** For a difficulty setting. 0 turns ignition off. */
  setChance(stack: StackAccess, chance: number): void;
}

const KINDS = ['fire-using-building', 'building', 'dead-vegetation', 'vegetation'] as const;
// The streams below this belong to the rules.
const FIRST_STREAM = 16;
const IRRIGATED_FACTOR = 0.1;

/**
 * Starts the odd fire, by queueing heat. Whether that catches is for the rules to say.
 *
 * A candidate's roll depends on its cell, the tick, the seed, its kind and the drought. A hit queues heat 15.
 */
export function defineRareIgnition(options: RareIgnitionOptions): RareIgnition {
  const chanceShape = z.number().check(z.gte(0), z.lte(1));
  const settings = requireServiceOptions('defineRareIgnition', options, {
    candidates: callbackShape<RareIgnitionOptions['candidates']>(),
    isDrought: z.optional(callbackShape<RareIgnitionOptions['isDrought']>()),
    chance: z._default(chanceShape, 1e-6),
    droughtFactor: z._default(z.number().check(z.gte(1)), 4),
    onIgnition: z.optional(callbackShape<RareIgnitionOptions['onIgnition']>()),
  });
  const candidateShape = z.object({
    cell: cellShape(),
    kind: z.enum(KINDS),
    isIrrigated: z.optional(z.boolean()),
  });

  function riskOf({ kind, isIrrigated }: IgnitionCandidate, isDrought: boolean): number {
    if (kind === 'building') return 0;
    if (kind === 'vegetation') return isDrought && !isIrrigated ? 1 : 0;
    return (isDrought ? settings.droughtFactor : 1) * (isIrrigated ? IRRIGATED_FACTOR : 1);
  }

  function consider(
    { fire, state, stack }: Session<RareIgnitionState>,
    candidate: IgnitionCandidate,
    isDrought: boolean,
  ): void {
    const { counters } = state;
    const cell = fire.grid.indexOf(candidate.cell);
    const { fuel, heat, water, burning } = fire.getCell(cell);
    const risk = riskOf(candidate, isDrought);
    counters.candidates++;
    // A cell that has just been lit is at full heat a tick before it burns.
    if (risk === 0 || fuel === 0 || burning || heat === 15) {
      counters.skippedIneligible++;
    } else if (water > 0) {
      counters.skippedWet++;
    } else {
      counters.rolls++;
      const stream = FIRST_STREAM + 2 * KINDS.indexOf(candidate.kind) + Number(isDrought);
      const chance = 1 - pow(1 - Math.min(1, state.chance * risk), quarterSecondsOf(fire));
      if (hashCell(cell, fire.lastStep.tick, fire.seed, stream) >= chance * 2 ** 32) return;
      fire.registerChange({ cell, heat: 15 });
      counters.ignitions++;
      settings.onIgnition?.(cell, stack);
    }
  }

  const counters = { candidates: 0, skippedIneligible: 0, skippedWet: 0, rolls: 0, ignitions: 0 };
  const service = new ServiceBuilder<RareIgnitionState>(settings, {
    defaultKey: 'fire-ignition',
    state: { chance: settings.chance, counters },
    options: { droughtFactor: settings.droughtFactor },
    stateShapes: () => ({ chance: chanceShape }),
    onStep(session) {
      const { stack, attempt } = session;
      const isDrought = Boolean(attempt(() => settings.isDrought?.(stack)));
      for (const candidate of attempt(() => [...settings.candidates(stack)]) ?? []) {
        attempt(() =>
          consider(session, requireSchema('candidates', 'a candidate', candidate, candidateShape), isDrought),
        );
      }
    },
  });
  return service.build({
    setChance: service.command('setChance', chanceShape, ({ state }, chance) => {
      state.chance = chance;
    }),
  });
}
