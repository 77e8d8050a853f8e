// A station is drawn as coloured boxes, in voxels, which the 3D view and the slice both show.
import type { Barrier } from '@orrery/api';
import { Int3, type Vec3 } from '@orrery/maths';
import { type Color, categoryColors } from '@orrery/sim-drawer/core';
import type { DeviceSummary } from '../readings.js';
import type { StationCopy } from './display.js';

export interface Mark {
  /** It is shown when this voxel is. */
  readonly voxel: Int3;
  readonly min: Vec3;
  readonly max: Vec3;
  readonly color: Color;
  /** A letter or two, for the slice. */
  readonly label?: string;
}

const AXES = ['x', 'y', 'z'] as const;
const OUTLINE: Color = [20, 22, 32];
const PLAIN: Color = [235, 237, 243];
const OFF: Color = [120, 126, 140];
const TROUBLE: Color = [235, 60, 60];
const PERSON: Color = [255, 170, 215];
const SELECTED: Color = [255, 235, 80];
const BARRIER: Color = [255, 120, 40];
/** Voxels: half a pipe's width, and how far apart layers are drawn. */
const RADIUS = 0.06;
const LANE = 0.17;

export const layersOf = ({ pipes }: StationCopy): string[] => [...new Set(pipes.map(({ layer }) => layer))];

function colorOfLayer(layer: string, layers: readonly string[]): Color {
  if (layer === 'supply') return [40, 110, 255];
  if (layer === 'waste') return [200, 40, 60];
  return categoryColors[(2 + 3 * layers.indexOf(layer)) % (categoryColors.length - 1)]!;
}

/** A square about a voxel's middle, between two heights. They are low, so that a click on one finds the floor below. */
function around(
  voxel: Int3,
  offset: number,
  radius: number,
  [low, high]: readonly [number, number],
  color: Color,
): Mark {
  const corner = (reach: number, z: number): Vec3 => ({
    x: voxel.x + reach,
    y: voxel.y + reach,
    z: voxel.z + z,
  });
  return { voxel, min: corner(0.5 + offset - radius, low), max: corner(0.5 + offset + radius, high), color };
}

function markPipes(station: StationCopy, layers: readonly string[]): Mark[] {
  const keyOf = (layer: string, { x, y, z }: Int3): string => `${x},${y},${z} ${layer}`;
  const laid = new Set(station.pipes.map(({ layer, position }) => keyOf(layer, position)));
  return station.pipes.flatMap(({ layer, position }) => {
    const lane = [0, 1, -1, 2, -2][layers.indexOf(layer) % 5]!;
    const joint = around(
      position,
      lane * LANE,
      RADIUS,
      [0.15, 0.25 + 0.01 * lane],
      colorOfLayer(layer, layers),
    );
    const runs = AXES.filter((axis) => laid.has(keyOf(layer, { ...position, [axis]: position[axis] + 1 })));
    return [joint, ...runs.map((axis) => ({ ...joint, max: { ...joint.max, [axis]: joint.max[axis] + 1 } }))];
  });
}

/** A door slides aside as it opens, and a stub of it stays in sight. */
function markBarrier({ position, face, open }: Barrier): Mark {
  const axis = face[1] as keyof Int3;
  const slides = axis === 'x' ? 'y' : 'x';
  const far = Int3.add(position, Int3.create(1, 1, 1));
  return {
    voxel: position,
    min: { ...position, [axis]: far[axis] - 0.09 },
    max: { ...far, [axis]: far[axis] + 0.09, [slides]: far[slides] - 0.85 * open },
    color: BARRIER,
  };
}

/** A device's rim has the colour of its pipe. A door's is small, to leave the doorway clear. */
function markDevice(device: DeviceSummary, layers: readonly string[], isSelected: boolean): Mark[] {
  const { kind, position, ports, settings, state } = device;
  const isInTrouble = (state.problem ?? 'none') !== 'none' || state.isDown === true || kind === 'leak';
  const usual = settings.isOn === false ? OFF : kind === 'breather' ? PERSON : PLAIN;
  const layer = Object.values(ports).find((port) => typeof port === 'string');
  const rim = isSelected ? SELECTED : layer === undefined ? OUTLINE : colorOfLayer(layer, layers);
  const radius = 'face' in settings ? 0.2 : 0.28;
  const label = kind.includes('-')
    ? kind.replace(/(\w)\w*-?/g, '$1').toUpperCase()
    : kind[0]!.toUpperCase() + kind.slice(1, 2);
  return [
    around(position, 0, radius + (isSelected ? 0.16 : 0.09), [0, 0.29], rim),
    { ...around(position, 0, radius, [0, 0.36], isInTrouble ? TROUBLE : usual), label },
  ];
}

/** Later ones are drawn over earlier ones. */
export function markStation(station: StationCopy, selected: DeviceSummary | undefined): Mark[] {
  const layers = layersOf(station);
  return [
    ...markPipes(station, layers),
    ...station.barriers.map(markBarrier),
    ...station.devices.flatMap((device) => markDevice(device, layers, device === selected)),
  ];
}
