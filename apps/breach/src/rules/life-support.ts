// Each room has a vent, an air alarm, and a relief pump that leads to space.
import { airMoles, type GasContainer } from '@orrery/api';
import type { Vec2 } from '@orrery/maths';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import { airAlarm, vent, volumePump } from '@orrery/station';
import { condition, ROOM_PASCALS, SWEEP_TICKS } from './air.js';
import { indexOf, planSize, roomAt, rooms } from './plan.js';
import { registry } from './registry.js';
import { cue, entitiesWith, ticksIn, type World, worldOf } from './world.js';

const TANK = { volume: 100, pressure: 1e6 };
const SPACE: Vec2 = { x: 0, y: 0 };
/** Pa, above which the relief pump runs. While the air is foul it draws against the vent, and so changes the air. */
const RELIEF = { usual: 1.02 * ROOM_PASCALS, flushing: 0.9 * ROOM_PASCALS };
/** The siren sounds again only after the alarms have been quiet this long. */
const HUSH_SECONDS = 5;

const nameOf = (part: string, cell: Vec2): string => `${part} ${indexOf(cell)}`;

/** The one tank that feeds every vent. */
function tankOf({ deck }: World): GasContainer {
  return deck.world.containers[0] ?? deck.world.createContainer({ volume: TANK.volume });
}

/** The station never runs out of air. */
function topUp(tank: GasContainer): void {
  if (tank.pressure > TANK.pressure / 2) return;
  for (const [gas, moles] of Object.entries(airMoles(TANK))) tank.setMoles(gas, moles);
}

export function fitLifeSupport(world: World, position: Vec2): void {
  const { station, ecs } = world;
  const pipe = tankOf(world);
  topUp(pipe);
  // The alarm and the pump are as far from the vent as can be, where fresh air comes last.
  const corner = rooms[roomAt(position)!]!.at(-1)!;
  const far = { x: corner.x, y: corner.y + position.y - (position.y % planSize.y) };
  ecs.createEntity({ cell: position, vent: {} });
  station.addDevice(vent, {
    name: nameOf('vent', position),
    position,
    ports: { pipe },
    settings: { flowRate: 6 },
  });
  station.addDevice(airAlarm, {
    name: nameOf('alarm', position),
    position: far,
    settings: { toxins: ['smoke'], maxToxins: 5000 },
  });
  station.addDevice(volumePump, {
    name: nameOf('relief', position),
    position: far,
    ports: { outlet: SPACE },
    settings: { flowRate: 3, minPressure: RELIEF.usual },
  });
}

/** Returns whether any alarm has a problem. */
function tendRooms(world: World): boolean {
  const { station, deck, ecs } = world;
  let isAnyRinging = false;
  for (const entity of entitiesWith(world, registry.vent)) {
    const cell = ecs.get(entity, registry.cell);
    const isOn = !deck.rooms.at(cell)!.isOpenToSpace;
    if (isOn !== ecs.get(entity, registry.vent.isOn)) ecs.set(entity, registry.vent.isOn, isOn);
    const { problem } = station.getDevice(nameOf('alarm', cell), airAlarm)!.state;
    const relief = station.getDevice(nameOf('relief', cell), volumePump)!;
    const minPressure = problem === 'low-oxygen' || problem === 'toxic' ? RELIEF.flushing : RELIEF.usual;
    if (minPressure !== relief.settings.minPressure) relief.set({ minPressure });
    isAnyRinging ||= problem !== 'none';
  }
  return isAnyRinging;
}

/** Cools and cleans the air, and acts on the alarms. */
export const lifeSupport: SystemDefinition<{ hushTicks: number }> = defineSystem({
  key: 'life-support',
  version: 2,
  state: { hushTicks: 0 },
  tick(state, stack) {
    const world = worldOf(stack);
    const phase = stack.tickCount % SWEEP_TICKS;
    condition(world, phase);
    if (phase > 0) return;
    topUp(tankOf(world));
    const isRinging = tendRooms(world);
    if (isRinging && state.hushTicks === 0) stack.emit(cue, { kind: 'alarm', x: 0, y: 0 });
    state.hushTicks = isRinging ? ticksIn(HUSH_SECONDS) : Math.max(0, state.hushTicks - SWEEP_TICKS);
  },
});
