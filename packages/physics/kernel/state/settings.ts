import { Vec, vecAt } from '../algebra/vec';

/** Metres. Shapes nearer than this get contact points, so that the solver stops them before they overlap. */
export const CONTACT_MARGIN: f64 = 0.02;
/** Metres. The most of one tick's travel that is added to the margin. */
export const LOOK_AHEAD: f64 = 0.25;
/** Metres. An overlap or a gap below this is not worth acting on. */
export const SLOP: f64 = 0.005;

/** Written as the host's `writeSettings` lays it out. */
@unmanaged
export class Settings {
  deltaSeconds: f64;
  substeps: f64;
  maxSpeed: f64;
  maxAngularSpeed: f64;
  sleep: f64;
  sleepSpeed: f64;
  sleepSeconds: f64;
  restitutionThreshold: f64;
  runs3D: f64;
  runs2D: f64;
  reportsStays: f64;
  mixes: f64;
  halfThickness: f64;
  /** One of the bits of `ANY_SWEEP`. */
  sweepMode: f64;
  airDensity: f64;

  // @inline
  runs(isPlanar: bool): bool {
    return (isPlanar ? this.runs2D : this.runs3D) !== 0;
  }

  // @inline
  gravity(isPlanar: bool): Vec {
    return vecAt(changetype<usize>(this) + offsetof<Settings>(), i32(isPlanar));
  }

  /** The mask of the layers that pass through `layer`. */
  // @inline
  separatedFrom(layer: i32): i32 {
    return load<i32>(changetype<usize>(this) + offsetof<Settings>() + 48 + layer * 4);
  }
}

export const settings = changetype<Settings>(memory.data(296, 8));
