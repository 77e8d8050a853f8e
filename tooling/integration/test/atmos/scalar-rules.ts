// What crosses one face, and the numbers that follow from a world's settings. See scalar-gas.ts.

export const R = 8.31446261815324;
const f = Math.fround;

export interface ScalarOptions {
  readonly size: { readonly x: number; readonly y: number; readonly z: number };
  readonly flat: boolean;
  readonly tickRate: number;
  readonly gases: readonly {
    readonly molarHeatCapacity: number;
    readonly molarMass: number;
    readonly diffusion: number;
  }[];
  readonly voxelVolume: number;
  /** m. It is given, because a cube root differs between libraries in its last bit. */
  readonly voxelSize: number;
  readonly speedOfSound: number | undefined;
  readonly substeps: number | undefined;
  readonly expansionWork: boolean;
  readonly gravity: { readonly x: number; readonly y: number; readonly z: number };
  readonly neutralAir: { readonly molarMass: number; readonly temperature: number };
}

export interface ScalarPace {
  readonly substeps: number;
  readonly gain: number;
  readonly topSpeed: number;
  readonly kept: number;
  readonly braking: number;
  readonly leastFriction: number;
  readonly smallestFlow: number;
  /** By axis. */
  readonly weights: readonly number[];
  readonly downs: readonly number[];
  readonly layering: number;
  readonly diffusionSteps: number;
  readonly diffusions: readonly number[];
  readonly conductionSteps: number;
  readonly conduction: number;
  readonly barrierScale: number;
}

const stepsFor = (wanted: number, most: number): number => Math.max(1, Math.ceil(wanted / most - 1e-9));

export function paceOf(options: ScalarOptions): ScalarPace {
  const { voxelSize: dx, gases, gravity } = options;
  const dt = 1 / options.tickRate;
  const sound = options.speedOfSound ?? (options.substeps ? (0.45 * dx * options.substeps) / dt : 45);
  const substeps = Math.max(options.substeps ?? 1, stepsFor((sound * dt) / dx, 0.45));
  const h = dt / substeps;
  const courant = (sound * h) / dx;
  const exitSpeed = (0.55 * sound + (1 - 0.55) * Math.min(sound, 45)) * (options.expansionWork ? 0.82 : 1);
  const mixing = dt / (dx * dx);
  const diffusionSteps = stepsFor(80 * Math.max(0, ...gases.map((gas) => gas.diffusion)) * mixing, 0.1);
  const conductionSteps = stepsFor(1.6 * mixing, 0.1);
  const pulls = [gravity.x, gravity.y, gravity.z].slice(0, options.flat ? 2 : 3);
  const weights = pulls.map((g) => Math.max(-0.1, Math.min(0.1, (g * dx) / (sound * sound))));
  const pull = Math.sqrt(pulls.reduce((sum, g) => sum + g * g, 0));
  return {
    substeps,
    gain: f(courant * courant),
    topSpeed: f((exitSpeed * h) / dx),
    kept: f(1 / (1 + (sound * h) / 200)),
    braking: f(1 / (1 + 7 / (sound * h))),
    smallestFlow: Math.max(32, 4 * gases.length),
    leastFriction: f(courant * courant * Math.max(1e-6, Math.max(...weights.map(Math.abs)) * 0.003)),
    weights: weights.map((weight) => f(weight / 2)),
    downs: pulls.map((g) => g / (pull || 1)),
    layering: pull * (1 / (dx * 0.01)),
    diffusionSteps,
    diffusions: gases.map((gas) => (80 * gas.diffusion * mixing) / diffusionSteps),
    conductionSteps,
    conduction: (1.6 * mixing) / conductionSteps / 4096,
    barrierScale: (dx * dx * dt * 4096) / conductionSteps,
  };
}

/** To the nearest whole number, and ties to the even one. */
export function nearest(value: number): number {
  return value + 1.5 * 2 ** 52 - 1.5 * 2 ** 52;
}

/** A face's new velocity, before the test for the smallest flow. It is in single precision throughout. */
export function accelerate(pace: ScalarPace, old: number, drop: number, rate: number, open: number): number {
  const push = f(rate * drop);
  const most = f(old * pace.braking);
  const brake = Math.max(Math.min(most, 0), Math.min(Math.max(most, 0), f(push * -0.75)));
  const wanted = f(f(f(old * pace.kept) - brake) + push);
  const friction = Math.max(f(rate * 0.25), pace.leastFriction);
  let limit = pace.topSpeed;
  if (open < 1) limit = f(open * Math.min(limit, f(f(Math.sqrt(2 * Math.abs(push))) / f(1 - open))));
  const speed = Math.max(0, Math.min(f(Math.abs(wanted) - friction), limit));
  return wanted < 0 ? -speed : speed;
}
