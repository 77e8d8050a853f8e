import { Hasher, Int3 } from '@orrery/maths';
import type { Frame } from '@orrery/toolkit';
import { type Cell, type Grid, keepIfSame, type ViewSession } from '@orrery/toolkit/view';
import { type Signal, signal } from '@preact/signals';
import type { DeviceSummary, StationFrame } from '../readings.js';

/** The page's copy of a station, with every list filled in. */
export type StationCopy = { readonly [Key in keyof StationFrame]-?: Exclude<StationFrame[Key], undefined> };

/** The viewer selects objects by number. */
export function idOf({ name }: Pick<DeviceSummary, 'name'>): number {
  return Number(new Hasher().string(name).digest() >> 12n);
}

export const isAt = ({ position }: { readonly position: Int3 }, { voxel }: Cell): boolean =>
  Int3.equals(position, voxel);

export class StationDisplay {
  readonly stations: Signal<readonly StationCopy[]> = signal([]);
  readonly #session: ViewSession;

  constructor(session: ViewSession) {
    this.#session = session;
  }

  apply({ stations }: Frame): void {
    const old = this.stations.peek();
    const copies = stations.map(({ member, simulation = 0, pipes, devices, barriers }) => {
      const known = old.find((each) => each.member === member);
      if (known?.simulation === simulation && !pipes && !devices && !barriers) return known;
      return {
        member,
        simulation,
        pipes: pipes ?? known?.pipes ?? [],
        devices: devices ?? known?.devices ?? [],
        barriers: barriers ?? known?.barriers ?? [],
      };
    });
    this.stations.value = keepIfSame(old, copies);
  }

  named(member: string): StationCopy | undefined {
    return this.stations.value.find((each) => each.member === member);
  }

  /** The station in a grid of gas. */
  inGrid(grid: Grid): StationCopy | undefined {
    return this.stations.value.find(
      ({ simulation }) => 'simulation' in grid && grid.simulation === simulation,
    );
  }

  selectedIn({ member, devices }: StationCopy): DeviceSummary | undefined {
    const selected = this.#session.selection.value;
    return selected?.type === 'object' && selected.member === member
      ? devices.find((device) => idOf(device) === selected.id)
      : undefined;
  }
}
