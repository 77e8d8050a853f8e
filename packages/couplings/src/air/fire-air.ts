import type { AtmosSimulation, AtmosWorld, GasMixture } from '@orrery/api';
import type { FireChange, FireSimulator } from '@orrery/fire-core';
import { Int3 } from '@orrery/maths';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import {
  arrayKindOf,
  invalidArgument,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
  wrongValue,
} from '@orrery/runtime/engine';
import { parseCoupling } from '../coupling.js';
import { describeTransform, type GridTransform, requireTransform } from '../grid-transform.js';
import { type AirCouplingOptions, type GasTransform, parseGasPlacement, simulationOf } from './gas-grid.js';
import { findHotFuel, updateHotFuel } from './hot-fuel.js';

export interface FireAirOptions extends AirCouplingOptions<'fire'> {
  /** Where each grid lies. They may differ in origin, cell size and axes. */
  readonly transforms: { readonly atmos?: GasTransform | undefined; readonly fire: GridTransform };
  /** The gas that flames use. Default `oxygen`. */
  readonly oxygen?: string | undefined;
  /** The gas that takes its place, mole for mole, or null for none. Default `carbon-dioxide`. */
  readonly exhaust?: string | null | undefined;
  /** Moles of oxygen a second that one burning cell uses. Default 0.5. */
  readonly oxygenRate?: number | undefined;
  /** Joules for each mole of oxygen. Default 419,000, which is about that of any common fuel. */
  readonly heat?: number | undefined;
  /** K. Flames heat no air beyond it. Default 1,200. */
  readonly flameTemperature?: number | undefined;
  /** Flames need this mole fraction of oxygen. Default 0.12. */
  readonly minOxygenFraction?: number | undefined;
  /** And this partial pressure, in Pa. Default 3,000. */
  readonly minOxygenPressure?: number | undefined;
  /** K. Breathable air as hot as this lights the fuel that it touches. Default: it never does. */
  readonly ignitionTemperature?: number | undefined;
}

export interface FireAirState {
  /** The last tick of the fire that it has dealt with, or null before the first. */
  fireTick: number | null;
  /** The indices of the cells that hold both fuel and heat. */
  hotCells: Uint32Array;
  /** Totals so far: moles, joules, flames put out, and cells lit by hot air. */
  counters: { oxygenUsed: number; heatReleased: number; smothered: number; ignited: number };
}

const OPERATION = 'defineFireAir';

/** A voxel and those that share a face with it. Fuel is often a wall to gas, and then breathes from beside it. */
const REACH: readonly Int3[] = [
  { x: 0, y: 0, z: 0 },
  { x: 0, y: 0, z: 1 },
  { x: -1, y: 0, z: 0 },
  { x: 1, y: 0, z: 0 },
  { x: 0, y: -1, z: 0 },
  { x: 0, y: 1, z: 0 },
  { x: 0, y: 0, z: -1 },
];

function parseSettings(options: FireAirOptions) {
  const number = (name: keyof FireAirOptions, usual: number, max = 1e9): number =>
    requireNumber(OPERATION, name, options[name] ?? usual, 0, max);
  const { exhaust = 'carbon-dioxide', ignitionTemperature } = options;
  return {
    oxygen: requireName(OPERATION, 'oxygen', options.oxygen ?? 'oxygen'),
    exhaust: exhaust === null ? null : requireName(OPERATION, 'exhaust', exhaust),
    oxygenRate: number('oxygenRate', 0.5),
    heat: number('heat', 419_000),
    flameTemperature: number('flameTemperature', 1200, 100_000),
    minOxygenFraction: number('minOxygenFraction', 0.12, 1),
    minOxygenPressure: number('minOxygenPressure', 3000),
    ignitionTemperature: ignitionTemperature === undefined ? undefined : number('ignitionTemperature', 0),
  };
}

type Settings = ReturnType<typeof parseSettings> & Readonly<Record<'atmos' | 'fire', GridTransform>>;

/** The oxygen's mole fraction, or 0 if the air cannot feed a flame. */
function richnessOf(air: GasMixture, settings: Settings): number {
  const { totalMoles } = air;
  const fraction = totalMoles === 0 ? 0 : air.getMoles(settings.oxygen) / totalMoles;
  const isEnough =
    fraction >= settings.minOxygenFraction && fraction * air.pressure >= settings.minOxygenPressure;
  return isEnough ? fraction : 0;
}

/** The best air that a cell of the fire can reach. Beyond the gas grid it is outdoors, where air never runs out. */
function airFor(deck: AtmosSimulation, cell: Int3, settings: Settings): GasMixture | 'outdoors' | undefined {
  const found = settings.atmos.cellAt(settings.fire.centerOf(cell));
  const voxel = deck.isFlat ? { ...found, z: 0 } : found;
  const own = deck.sample(voxel);
  if (!own) return 'outdoors';
  let best: GasMixture | undefined;
  let bestRichness = 0;
  for (const step of own.classification === 'solid' ? REACH : REACH.slice(0, 1)) {
    const position = Int3.add(voxel, step);
    if (!deck.sampleMoles(position, settings.oxygen)) continue;
    const air = deck.getMixture(position);
    const richness = richnessOf(air, settings);
    if (richness > bestRichness) [best, bestRichness] = [air, richness];
  }
  return best;
}

function feed(air: GasMixture, seconds: number, settings: Settings, { counters }: FireAirState): void {
  const moles = Math.min(settings.oxygenRate * seconds, air.getMoles(settings.oxygen));
  if (settings.exhaust !== null) air.adjustMoles(settings.exhaust, moles);
  air.adjustMoles(settings.oxygen, -moles);
  const room = (settings.flameTemperature - air.temperature) * air.heatCapacity;
  const joules = Math.max(0, Math.min(moles * settings.heat, room));
  air.addHeat(joules);
  counters.oxygenUsed += moles;
  counters.heatReleased += joules;
}

/** The unlit fuel that touches breathable air of at least `kelvins`. */
function findKindling(
  deck: AtmosSimulation,
  fire: FireSimulator,
  kelvins: number,
  settings: Settings,
): number[] {
  const cells = new Set<number>();
  for (const chunk of deck.chunks) {
    for (let index = 0; index < chunk.voxelCount; index++) {
      if (chunk.getTemperature(index) < kelvins || richnessOf(chunk.getMixture(index), settings) === 0)
        continue;
      const middle = settings.fire.cellAt(settings.atmos.centerOf(chunk.getCell(index)));
      for (const step of REACH) {
        const position = Int3.add(middle, step);
        if (!fire.grid.contains(position)) continue;
        const { fuel, water, heat, burning } = fire.getCell(position);
        if (fuel > 0 && water === 0 && heat < 15 && !burning) cells.add(fire.grid.indexOf(position));
      }
    }
  }
  return [...cells].sort((a, b) => a - b);
}

/**
 * Makes flames use oxygen and heat the air, and puts them out in foul or thin air. Put it after the fire.
 *
 * It acts once for each tick of the fire. A cell breathes from the voxel at its centre or, if that is solid, from
 * the best one beside it. Without enough oxygen, fuel loses all its heat, and its flame is out two ticks later.
 */
export function defineFireAir(options: FireAirOptions): SystemDefinition<FireAirState> {
  const { member, members } = parseCoupling(
    OPERATION,
    options,
    ['atmos', 'fire'],
    [
      'simulation',
      'transforms',
      'oxygen',
      'exhaust',
      'oxygenRate',
      'heat',
      'flameTemperature',
      'minOxygenFraction',
      'minOxygenPressure',
      'ignitionTemperature',
    ],
  );
  const [atmosMember, fireMember] = [member<AtmosWorld>('atmos'), member<FireSimulator>('fire')];
  const transforms = requireOptions(OPERATION, options.transforms ?? {}, ['atmos', 'fire'], 'transforms');
  const placement = parseGasPlacement(OPERATION, 'transforms.atmos', transforms.atmos);
  const fireTransform = requireTransform(OPERATION, 'transforms.fire', transforms.fire);
  const chemistry = parseSettings(options);
  const key = options.key ?? 'fire-air';

  function breathe(
    deck: AtmosSimulation,
    fire: FireSimulator,
    settings: Settings,
    state: FireAirState,
  ): FireChange[] {
    const changes: FireChange[] = [];
    for (const cell of state.hotCells) {
      const air = airFor(deck, fire.grid.positionOf(cell), settings);
      if (air === 'outdoors') continue;
      const { burning } = fire.getCell(cell);
      if (air) {
        if (burning) feed(air, 1 / fire.info.tickRate, settings, state);
        continue;
      }
      // Fuel that is only warm is cooled too, or a fire would creep through vacuum a tick ahead of this.
      changes.push({ cell, heat: 0 });
      if (burning) state.counters.smothered++;
    }
    return changes;
  }

  return defineSystem<FireAirState>({
    key,
    version: 1,
    tickRate: options.tickRate,
    state: {
      fireTick: null,
      hotCells: new Uint32Array(),
      counters: { oxygenUsed: 0, heatReleased: 0, smothered: 0, ignited: 0 },
    },
    options: {
      ...chemistry,
      members,
      simulation: options.simulation,
      transforms: { atmos: placement.options, fire: describeTransform(fireTransform) },
    },
    check({ hotCells, counters }, { get, deltaSeconds }) {
      const fire = get(fireMember);
      placement.transformIn(get(atmosMember));
      for (const name of ['oxygenUsed', 'heatReleased', 'smothered', 'ignited'] as const)
        requireNumber(key, `counters.${name}`, counters?.[name], 0);
      if (arrayKindOf(hotCells) !== 'Uint32Array')
        throw wrongValue(key, 'hotCells', 'a Uint32Array', hotCells);
      let least = 0;
      for (const cell of hotCells)
        least = 1 + requireInteger(key, 'hotCells', cell, least, fire.grid.cellCount - 1);
      if (deltaSeconds * fire.info.tickRate > 1 + 1e-9) {
        const problem = `it ticks less often than the fire, and would miss deltas. Give it a tickRate of ${fire.info.tickRate}, or none.`;
        throw invalidArgument(key, problem);
      }
    },
    tick(state, { get }) {
      const fire = get(fireMember);
      const atmos = placement.transformIn(get(atmosMember));
      const { tick } = fire.lastStep;
      if (tick === state.fireTick || tick === 0) return;
      const settings = { ...chemistry, atmos, fire: fireTransform };
      state.hotCells = state.fireTick === tick - 1 ? updateHotFuel(fire, state.hotCells) : findHotFuel(fire);
      state.fireTick = tick;
      const deck = simulationOf(get(atmosMember), options.simulation);
      if (!deck) return;
      const { ignitionTemperature } = settings;
      const kindling =
        ignitionTemperature === undefined ? [] : findKindling(deck, fire, ignitionTemperature, settings);
      state.counters.ignited += kindling.length;
      const changes = [
        ...kindling.map((cell) => ({ cell, heat: 15 })),
        ...breathe(deck, fire, settings, state),
      ];
      if (changes.length > 0) fire.registerChanges(changes);
    },
  });
}
