import type { Hazard } from './hazards.js';

/** How far exposure may go. Each step includes those before it, so that a game can prove one before the next. */
export type ExposureSeverity = 'telemetry' | 'debuffs' | 'incapacitation' | 'death';

/** The doses at which each stage begins. */
export interface ExposureLimits {
  /** Default 3. */
  readonly coughing: number;
  /** Default 8. */
  readonly choking: number;
  /** Death by smoke. Default 60. */
  readonly suffocation: number;
  /** Default 2. */
  readonly singed: number;
  /** Default 12. */
  readonly burned: number;
  /** Death by heat. Default 48. */
  readonly fatalBurns: number;
}

export interface Doses {
  respiratory: number;
  burn: number;
  /** Only healing lowers it. */
  contamination: number;
}

export interface CreatureCondition {
  readonly breathing: 'clear' | 'coughing' | 'choking';
  /** `burned` lasts until the creature is healed. */
  readonly burns: 'none' | 'singed' | 'burned';
  readonly isContaminated: boolean;
  readonly isDead: boolean;
  /** Factors from 0 to 1. */
  readonly workSpeed: number;
  readonly moveSpeed: number;
}

export const severities: readonly ExposureSeverity[] = ['telemetry', 'debuffs', 'incapacitation', 'death'];

interface Progression {
  readonly severity: ExposureSeverity;
  readonly limits: ExposureLimits;
}

const reaches = ({ severity }: Progression, step: ExposureSeverity): boolean =>
  severities.indexOf(severity) >= severities.indexOf(step);

export function conditionFor(
  { respiratory, burn, contamination }: Doses,
  progression: Progression,
): CreatureCondition {
  const { limits } = progression;
  const hurts = reaches(progression, 'debuffs');
  const disables = reaches(progression, 'incapacitation');
  const isDead =
    reaches(progression, 'death') && (respiratory >= limits.suffocation || burn >= limits.fatalBurns);
  const coughs = hurts && respiratory >= limits.coughing;
  const chokes = disables && respiratory >= limits.choking;
  const isSinged = hurts && burn >= limits.singed;
  const isBurned = disables && burn >= limits.burned;
  const isDown = isDead || chokes;
  return {
    breathing: chokes ? 'choking' : coughs ? 'coughing' : 'clear',
    burns: isBurned ? 'burned' : isSinged ? 'singed' : 'none',
    isContaminated: hurts && contamination > 0,
    isDead,
    workSpeed: isDown || isBurned ? 0 : (coughs ? 0.5 : 1) * (isSinged ? 0.75 : 1),
    moveSpeed: isDown ? 0 : (coughs ? 0.75 : 1) * (isBurned ? 0.5 : 1),
  };
}

/** `time` quarter seconds on. A dose that gets no more falls by one in each, except a burn that needs healing. */
export function accumulate(doses: Doses, hazard: Hazard, time: number, progression: Progression): Doses {
  const { limits } = progression;
  const next = (dose: number, added: number, floor: number, max: number): number =>
    Math.min(max, added > 0 ? dose + added * time : Math.max(floor, dose - time));
  const lastingBurn = conditionFor(doses, progression).burns === 'burned' ? limits.burned : 0;
  return {
    respiratory: next(doses.respiratory, hazard.respiratory, 0, limits.suffocation),
    burn: next(doses.burn, hazard.burn, lastingBurn, limits.fatalBurns),
    contamination: doses.contamination + hazard.contamination * time,
  };
}
