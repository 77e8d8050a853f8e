import type { TargetKind } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { defineEffect, type EffectDefinition } from '@orrery/runtime';
import * as z from 'zod/mini';
import type { Ash } from '../consequences/ash.js';
import type { BurnDamage } from '../consequences/burn-damage.js';
import type { StoredGoods } from '../consequences/stored-goods.js';
import type { Exposure } from '../creatures/exposure.js';
import {
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
  ticksIn,
} from '../service.js';
import { objectWith } from '../shapes.js';

export type AlertKind =
  'active-fire' | 'building-damage' | 'plant-or-resource-loss' | 'creature-danger' | 'ash-aftermath';

export interface Alert {
  readonly kind: AlertKind;
  /**
   * Cells in flames, creatures in danger, or cells of ash once the fire is out; or else, since the last alert of this
   * kind, damage to buildings, or plants and goods lost.
   */
  readonly amount: number;
}

/** Give it the services whose consequences it should report, and put it after them in the stack. */
export interface AlertsOptions extends FireServiceOptions {
  readonly damage?: BurnDamage | undefined;
  readonly goods?: StoredGoods | undefined;
  readonly exposure?: Exposure | undefined;
  readonly ash?: Ash | undefined;
  /** The fewest ticks of the fire between two alerts of one kind. Default: ten seconds' worth. */
  readonly cooldownTicks?: number | undefined;
}

export interface AlertsState extends FireServiceState {
  /** For a status panel: `level` is the present figure of each kind, or its total for damage and loss. */
  status: Record<AlertKind, { level: number; reported: number; quietUntil: number }>;
  /** `withheld` counts the ticks in which a cooldown kept news back. */
  counters: { raised: number; withheld: number };
}

export interface Alerts extends FireService<AlertsState> {
  /** Pass it to the stack's `onEffect`. An alert is reported once, even if its tick runs again. */
  readonly effect: EffectDefinition<Alert>;
}

const TOTALS: readonly AlertKind[] = ['building-damage', 'plant-or-resource-loss'];

const sum = (values: readonly (number | undefined)[]): number =>
  values.reduce<number>((total, value) => total + (value ?? 0), 0);

function measure({ fire, stack }: Session<AlertsState>, services: AlertsOptions): Record<AlertKind, number> {
  const damage = services.damage && stack.stateOf(services.damage).counters;
  const lost = services.goods ? stack.stateOf(services.goods).counters.lostByResource : {};
  const ash = services.ash && stack.stateOf(services.ash).counters;
  const buildings: TargetKind[] = ['structure', 'storage', 'infrastructure'];
  return {
    'active-fire': fire.burningCount,
    'building-damage': sum(buildings.map((kind) => damage?.damageByKind[kind])),
    'plant-or-resource-loss': sum([
      damage?.destroyedByKind.tree,
      damage?.destroyedByKind.crop,
      ...Object.keys(lost)
        .sort()
        .map((id) => lost[id]),
    ]),
    'creature-danger': services.exposure ? stack.stateOf(services.exposure).counters.inDanger : 0,
    'ash-aftermath': fire.burningCount === 0 ? sum([ash?.cleanCells, ash?.taintedCells]) : 0,
  };
}

/** Sums the world's troubles up into five kinds of alert, raised when one begins or has grown worse. */
export function defineAlerts(options: AlertsOptions = {}): Alerts {
  const service = <T>() => z.optional(objectWith<T>(['tick'], 'a service'));
  const settings = requireServiceOptions('defineAlerts', options, {
    damage: service<BurnDamage>(),
    goods: service<StoredGoods>(),
    exposure: service<Exposure>(),
    ash: service<Ash>(),
    cooldownTicks: z.optional(wholeNumber(1)),
  });
  const effect = defineEffect<Alert>(settings.key ?? 'fire-alerts');
  const calm = { level: 0, reported: 0, quietUntil: 0 };
  const status = {
    'active-fire': calm,
    'building-damage': calm,
    'plant-or-resource-loss': calm,
    'creature-danger': calm,
    'ash-aftermath': calm,
  };
  const { damage, goods, exposure, ash, cooldownTicks } = settings;
  return new ServiceBuilder<AlertsState>(settings, {
    defaultKey: effect.key,
    state: { status, counters: { raised: 0, withheld: 0 } },
    options: {
      damage: damage?.key,
      goods: goods?.key,
      exposure: exposure?.key,
      ash: ash?.key,
      cooldownTicks,
    },
    onStep(session) {
      const { state, stack } = session;
      for (const [kind, level] of Object.entries(measure(session, settings)) as [AlertKind, number][]) {
        const lane = state.status[kind];
        lane.level = level;
        if (level === 0) lane.reported = 0;
        if (level <= lane.reported) continue;
        if (state.fireTick < lane.quietUntil) {
          state.counters.withheld++;
          continue;
        }
        stack.emit(effect, { kind, amount: TOTALS.includes(kind) ? level - lane.reported : level });
        lane.reported = level;
        lane.quietUntil = state.fireTick + (cooldownTicks ?? ticksIn(session.fire, 10));
        state.counters.raised++;
      }
    },
  }).build<Alerts>({ effect });
}
