import { requireBoolean, requireName, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { invalidConfig, requireTemperature } from './material.js';

/**
 * What a cell does, alone or when it touches another. A cell starts at most one reaction in a step, and a new cell
 * none until the next step.
 */
export interface SandReaction {
  /** A material or `#tag`. Its cells look for partners, so put the rarer of the two here. */
  readonly material: string;
  /** The partner, on any of four sides: a material, a `#tag` or `empty`. Without one, the cell reacts alone. */
  readonly touching?: string;
  /** °C. It happens only while the cell is at least this hot. */
  readonly above?: number;
  /** °C. It happens only while the cell is at least this cold. */
  readonly below?: number;
  /** By default it stays. */
  readonly becomes?: string;
  readonly partnerBecomes?: string;
  /** The probability in each step, of which a second has 60, for each partner. Default 1. */
  readonly chance?: number;
  /**
   * False lets a chunk sleep while this reaction is still possible. Default true. With false, it happens only while
   * something else keeps the cell's row awake.
   */
  readonly keepsAwake?: boolean;
  /** Reports it to `onReaction` under this name. */
  readonly event?: string;
}

export interface SandReactionEvent {
  /** The reaction's `event`. */
  readonly name: string;
  readonly x: number;
  readonly y: number;
  /** The same as `x` and `y` for a cell that reacted alone. */
  readonly partnerX: number;
  readonly partnerY: number;
}

const NAMES = ['touching', 'becomes', 'partnerBecomes', 'event'] as const;
const LIMITS = ['above', 'below'] as const;

export function checkReaction(operation: string, reaction: SandReaction, index: number): SandReaction {
  requireOptions(operation, reaction, ['material', ...NAMES, ...LIMITS, 'chance', 'keepsAwake']);
  const at = (key: string): string => `reactions[${index}].${key}`;
  if (reaction.partnerBecomes !== undefined && reaction.touching === undefined) {
    throw invalidConfig(operation, 'needs a partner. Name one in touching.', at('partnerBecomes'));
  }
  if (reaction.material === 'empty') {
    throw invalidConfig(operation, 'cannot be empty. Swap it with touching.', at('material'));
  }
  const names = NAMES.filter((key) => reaction[key] !== undefined);
  const limits = LIMITS.filter((key) => reaction[key] !== undefined);
  if (reaction.above! > reaction.below!) {
    throw invalidConfig(
      operation,
      'is over below, so no temperature meets both. Use two reactions.',
      at('above'),
    );
  }
  return {
    material: requireName(operation, at('material'), reaction.material),
    ...Object.fromEntries(names.map((key) => [key, requireName(operation, at(key), reaction[key])])),
    ...Object.fromEntries(limits.map((key) => [key, requireTemperature(operation, at(key), reaction[key])])),
    chance: requireNumber(operation, at('chance'), reaction.chance ?? 1, 0, 1),
    keepsAwake: requireBoolean(operation, at('keepsAwake'), reaction.keepsAwake ?? true),
  };
}
