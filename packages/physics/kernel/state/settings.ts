import { Vec, vecAt } from '../algebra/vec';
import { Settings as SettingsRecord } from '../generated/records';

/** Metres. Shapes nearer than this get contact points, so that the solver stops them before they overlap. */
export const CONTACT_MARGIN: f64 = 0.02;
/** Metres. The most of one tick's travel that is added to the margin. */
export const LOOK_AHEAD: f64 = 0.25;
/** Metres. An overlap or a gap below this is not worth acting on. */
export const SLOP: f64 = 0.005;

/** Metres. Single precision is too coarse for contacts on a collider that reaches farther. */
export const MAX_SIMPLE_REACH: f64 = 20;

@unmanaged
class Settings extends SettingsRecord {
  /** Seconds. The last substep looks one substep beyond the tick. */
  // @inline
  get horizon(): f64 {
    return this.deltaSeconds * (1 + 1 / this.substeps);
  }

  // @inline
  runs(isPlanar: bool): bool {
    return (isPlanar ? this.runs2D : this.runs3D) !== 0;
  }

  // @inline
  gravity(isPlanar: bool): Vec {
    return vecAt(changetype<usize>(this.gravity3D), i32(isPlanar));
  }

  // @inline
  separatedFrom(layer: i32): i32 {
    return load<i32>(this.separatedLayers + layer * 4);
  }
}

export const settings = changetype<Settings>(memory.data(offsetof<Settings>(), 8));
