import type { Int3 } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { type StackAccess, Table } from '@orrery/runtime';
import { requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import {
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  numberedTable,
  quarterSecondsOf,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
} from '../service.js';
import { callbackShape } from '../shapes.js';
import { type Hazard, hazardAt, isDangerous, pathCostOf } from './hazards.js';
import {
  accumulate,
  type CreatureCondition,
  conditionFor,
  type Doses,
  type ExposureLimits,
  type ExposureSeverity,
  severities,
} from './progression.js';

export interface Creature {
  /** The game's own whole number for it, such as an entity. */
  readonly id: number;
  /** In cells, and may be fractional. */
  readonly position: Int3;
  /** Where it works, if it has a job. */
  readonly workplace?: Int3 | undefined;
}

export interface ExposureOptions extends FireServiceOptions {
  /** The creatures to expose in this tick. One that is left out keeps its doses. */
  creatures(stack: StackAccess): Iterable<Creature>;
  /** Default `incapacitation`, in which nobody dies. */
  readonly severity?: ExposureSeverity | undefined;
  readonly limits?: Partial<ExposureLimits> | undefined;
  /** Apply the game's own status effects here. */
  readonly onConditionChanged?:
    | ((id: number, condition: CreatureCondition, stack: StackAccess) => void)
    | undefined;
  /** Called once when a creature, or its workplace, comes into danger, or it can work no more. Cancel the job here. */
  readonly onWorkInterrupted?: ((id: number, stack: StackAccess) => void) | undefined;
}

export interface ExposureState extends FireServiceState {
  /** Only those that are not wholly well. */
  creatures: Table<Doses & { isInterrupted: boolean }>;
  counters: {
    /** Living creatures in smoke or heat now. */
    inDanger: number;
    /** The rest are totals so far. A sample is one creature in one tick. */
    samples: number;
    respiratorySamples: number;
    burnSamples: number;
    contaminatedSamples: number;
    interruptions: number;
    deaths: number;
  };
}

export interface Exposure extends FireService<ExposureState> {
  conditionOf(stack: StackAccess, id: number): CreatureCondition;
  hazardAt(stack: StackAccess, position: Int3): Hazard;
  /** The factor for a path through this place: 1 where it is safe, and Infinity in flames. */
  pathCostAt(stack: StackAccess, position: Int3): number;
  /** Clears all of a creature's doses: after treatment, or when the game has removed it. */
  heal(stack: StackAccess, id: number): void;
}

const WELL = { respiratory: 0, burn: 0, contamination: 0, isInterrupted: false };

function parseOptions(options: ExposureOptions) {
  const limit = (usual: number) => z._default(wholeNumber(1), usual);
  const limits = z
    .strictObject({
      coughing: limit(3),
      choking: limit(8),
      suffocation: limit(60),
      singed: limit(2),
      burned: limit(12),
      fatalBurns: limit(48),
    })
    .check(
      z.refine(
        (it) => it.coughing <= it.choking && it.choking <= it.suffocation,
        'coughing, choking and suffocation must ascend',
      ),
      z.refine(
        (it) => it.singed <= it.burned && it.burned <= it.fatalBurns,
        'singed, burned and fatalBurns must ascend',
      ),
    );
  return requireServiceOptions('defineExposure', options, {
    creatures: callbackShape<ExposureOptions['creatures']>(),
    severity: z._default(z.enum(severities), 'incapacitation'),
    limits: z.prefault(limits, {}),
    onConditionChanged: z.optional(callbackShape<ExposureOptions['onConditionChanged']>()),
    onWorkInterrupted: z.optional(callbackShape<ExposureOptions['onWorkInterrupted']>()),
  });
}

/**
 * Turns the fields around creatures into doses, conditions, interrupted work and path costs. It changes no cell.
 *
 * - Doses come from the 3×3 cells at a creature's height, and go by seconds, whatever the fire's tick rate.
 * - For a creature with a `workplace`, `onWorkInterrupted` is called once when either is in smoke or heat, or it
 *   can work no more.
 * - `pathCostAt` is 1 + 4 × respiratory + 16 × burn + 2 × contamination, and infinite in flames.
 */
export function defineExposure(options: ExposureOptions): Exposure {
  const settings = parseOptions(options);
  const point = z.object({ x: z.number(), y: z.number(), z: z.number() });
  const creatureShape = z.object({ id: z.int(), position: point, workplace: z.optional(point) });

  function announce({ stack, attempt }: Session<ExposureState>, id: number, was: Doses, now: Doses): void {
    const [before, after] = [conditionFor(was, settings), conditionFor(now, settings)];
    const isSame = (['breathing', 'burns', 'isContaminated', 'isDead'] as const).every(
      (key) => before[key] === after[key],
    );
    if (!isSame) attempt(() => settings.onConditionChanged?.(id, after, stack));
  }

  function expose(session: Session<ExposureState>, { id, position, workplace }: Creature): void {
    const {
      fire,
      state: { creatures, counters },
    } = session;
    const was = creatures.get(id) ?? WELL;
    if (conditionFor(was, settings).isDead) return;
    const hazard = hazardAt(fire, position);
    const doses = accumulate(was, hazard, quarterSecondsOf(fire), settings);
    const { isDead, workSpeed } = conditionFor(doses, settings);
    const isInterrupted =
      workplace !== undefined &&
      settings.severity !== 'telemetry' &&
      (workSpeed === 0 || isDangerous(hazard) || isDangerous(hazardAt(fire, workplace)));
    if (isInterrupted || doses.respiratory + doses.burn + doses.contamination > 0)
      creatures.set(id, { ...doses, isInterrupted });
    else creatures.delete(id);

    counters.samples++;
    counters.respiratorySamples += Math.sign(hazard.respiratory);
    counters.burnSamples += Math.sign(hazard.burn);
    counters.contaminatedSamples += Math.sign(hazard.contamination);
    if (isDead) counters.deaths++;
    else if (isDangerous(hazard)) counters.inDanger++;
    announce(session, id, was, doses);
    if (!isInterrupted || was.isInterrupted) return;
    counters.interruptions++;
    session.attempt(() => settings.onWorkInterrupted?.(id, session.stack));
  }

  const counters = {
    inDanger: 0,
    samples: 0,
    respiratorySamples: 0,
    burnSamples: 0,
    contaminatedSamples: 0,
    interruptions: 0,
    deaths: 0,
  };
  const service = new ServiceBuilder<ExposureState>(settings, {
    defaultKey: 'fire-exposure',
    state: { creatures: new Table(), counters },
    options: { severity: settings.severity, limits: settings.limits },
    stateShapes() {
      const dose = z.number().check(z.gte(0));
      const creature = z.object({
        respiratory: dose,
        burn: dose,
        contamination: dose,
        isInterrupted: z.boolean(),
      });
      return { creatures: z.record(z.string(), creature) };
    },
    tablesOf: (saved: { creatures: Record<number, typeof WELL> }) => ({
      creatures: numberedTable(saved.creatures),
    }),
    onStep(session) {
      session.state.counters.inDanger = 0;
      for (const creature of session.attempt(() => [...settings.creatures(session.stack)]) ?? []) {
        session.attempt(() =>
          expose(session, requireSchema('creatures', 'a creature', creature, creatureShape)),
        );
      }
    },
  });
  return service.build<Exposure>({
    conditionOf: (stack, id) => conditionFor(service.stateIn(stack).creatures.get(id) ?? WELL, settings),
    hazardAt: (stack, position) => hazardAt(service.fireIn(stack), position),
    pathCostAt: (stack, position) => pathCostOf(hazardAt(service.fireIn(stack), position)),
    heal: service.command('heal', z.int(), (session, id) => {
      const was = session.state.creatures.get(id) ?? WELL;
      session.state.creatures.delete(id);
      announce(session, id, was, WELL);
    }),
  });
}
