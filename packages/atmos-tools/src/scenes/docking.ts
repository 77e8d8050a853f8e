import { type AtmosWorld, builtInSolvers, type LinkSetId, type SolverContext } from '@orrery/api';
import { readDeckPlan } from '@orrery/levels';
import { defineSystem } from '@orrery/runtime';
import { attempt, type Scene } from '@orrery/toolkit';
import { applyDeckPlan } from '../levels/deck-plan.js';
import { atmosMember, createDeck, createGasWorld, gasOptions } from './gas-scene.js';

const STATION = `
 ################
 #......#.......#
 #......#.......####
 #......D..........#
 #......#..........#
 ####.###..........#
 #..............####
 #..............#
 ################`;

const SHUTTLE = `

   #######
 ###.....###
 #.........#
 #.........#
 #.........#
 ###.....###
   #######`;

const PORT_ROWS = [4, 5, 6];
const DOCK_TICK = 20;
const UNDOCK_TICK = 500;
/** No step of the viewer's slider, so a valve that the user has set is left alone. */
const THROTTLED = 31 / 64;
/** Pa. */
const TARGET_PRESSURE = 101_000;

/** Opens a throttled dock fully once its two sides have nearly evened out, so that nobody is blown over. */
function throttleDocks({ world, topology, locate }: SolverContext): void {
  let steepest = 0;
  for (const { first, second } of topology.getOwnedEdges()) {
    const [a, b] = [locate(first), locate(second)];
    steepest = Math.max(steepest, Math.abs(a.chunk.getPressure(a.index) - b.chunk.getPressure(b.index)));
  }
  if (steepest > 50_000) return;
  for (const dock of world.linkSets) if (dock.openFraction === THROTTLED) dock.setOpenFraction(1);
}

function topUp(world: AtmosWorld): void {
  const vent = world.simulations[0]?.getMixture({ x: 4, y: 8 });
  if (vent && vent.pressure < TARGET_PRESSURE) world.containers[0]?.transferTo(vent, { moles: 4 });
}

const harbour = /* @__PURE__ */ defineSystem({
  key: 'harbour',
  version: 1,
  state: { dock: null as LinkSetId | null },
  tick(state, { tickCount, get }) {
    const world = get(atmosMember);
    const [station, shuttle] = world.simulations;
    if (tickCount === DOCK_TICK && station && shuttle) {
      const pairAt = (y: number) => [station.getCell({ x: 18, y }), shuttle.getCell({ x: 2, y })] as const;
      state.dock =
        attempt(() => world.createDock(PORT_ROWS.map(pairAt), { openFraction: THROTTLED }).id) ?? null;
    }
    if (tickCount === UNDOCK_TICK && state.dock) attempt(() => world.getLinkSet(state.dock!)?.destroy());
    attempt(() => topUp(world));
  },
});

export const docking: Scene = {
  name: 'docking',
  description: 'An airless shuttle docks and fills through a valve, while a tank tops the station up.',
  version: 2,
  ticks: 600,
  options: gasOptions,
  createMembers(options) {
    const world = createGasWorld(options);
    applyDeckPlan(createDeck(world, options), readDeckPlan(STATION), options);
    const shuttle = createDeck(world, options);
    applyDeckPlan(shuttle, readDeckPlan(SHUTTLE));
    shuttle.editBox({ min: { x: 0, y: 0 }, max: { x: 12, y: 9 }, clearGas: true });

    const tank = world.createContainer({ volume: 2 });
    tank.addGas({ gas: 'oxygen', moles: 630 });
    tank.addGas({ gas: 'nitrogen', moles: 2370 });
    world.solvers.register('docking/valve', throttleDocks, {
      before: builtInSolvers.explicitGasTransport,
      neighbors: { key: 'docking/valve/v1' },
    });
    return [atmosMember.use(world), harbour];
  },
};
