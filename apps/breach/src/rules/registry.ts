import { type BodyField, bodyField } from '@orrery/couplings/ecs-physics';
import {
  type Component,
  component,
  defineRegistry,
  type Field,
  field,
  primaryKey,
  type Registry,
  type Tag,
  tag,
} from '@orrery/ecs';
import type { Vec2 } from '@orrery/maths';

type Fields<Values> = Component<{ readonly [Name in keyof Values]: Field<Values[Name], 'plain'> }>;

export type BreachRegistry = Registry<{
  readonly body: BodyField;
  /** Metres. The coupling copies it from the body. */
  readonly position: Field<Vec2, 'plain'>;
  /** The tile of something that never moves. */
  readonly cell: Field<Vec2, 'plain'>;
  readonly player: Field<number, 'primary-key'>;
  /** Shares from 0 to 1, and ticks that count down. `work` is the part done of the job in hand. */
  readonly suit: Fields<{
    health: number;
    air: number;
    work: number;
    rescueTicks: number;
    chargeTicks: number;
  }>;
  readonly cargo: Fields<{ isCanister: boolean; heat: number }>;
  /** Over space, where no floor slows it. */
  readonly adrift: Tag;
  /** Two tiles, from its cell rightwards or downwards. */
  readonly door: Fields<{ isVertical: boolean; isOpen: boolean }>;
  /** `direction` indexes `steps`. `flame` is from 0, which is out, to 1. */
  readonly valve: Fields<{ direction: number; isLeaking: boolean; flame: number; sparkTicks: number }>;
  readonly vent: Fields<{ isOn: boolean }>;
  /** A charge or a meteor, which blows a hole at its cell. */
  readonly bomb: Fields<{ isMeteor: boolean; fuseTicks: number }>;
  /** A tile of wall that is missing, and one that has been replaced. Each holds the tile's index. */
  readonly hole: Field<number, 'primary-key'>;
  readonly patch: Field<number, 'primary-key'>;
}>;

export const registry: BreachRegistry = defineRegistry({
  body: bodyField(),
  position: field('vec2'),
  cell: field({ x: 'i16', y: 'i16' }),
  player: primaryKey('u16'),
  suit: component({
    health: field('f64', { default: 1 }),
    air: field('f64', { default: 1 }),
    work: field('f64'),
    rescueTicks: field('u16'),
    chargeTicks: field('u16'),
  }),
  cargo: component({ isCanister: field('bool'), heat: field('f64') }),
  adrift: tag(),
  door: component({ isVertical: field('bool'), isOpen: field('bool') }),
  valve: component({
    direction: field('u8'),
    isLeaking: field('bool'),
    flame: field('f64'),
    sparkTicks: field('u16'),
  }),
  vent: component({ isOn: field('bool', { default: true }) }),
  bomb: component({ isMeteor: field('bool'), fuseTicks: field('u16') }),
  hole: primaryKey('u32'),
  patch: primaryKey('u32'),
});
