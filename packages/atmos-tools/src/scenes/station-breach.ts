import { readDeckPlan } from '@orrery/levels';
import { defineSystem } from '@orrery/runtime';
import type { Scene } from '@orrery/toolkit';
import { createDeckPlanScene } from '../levels/deck-plan.js';
import { atmosMember, gasOptions } from './gas-scene.js';

// The cargo bay is on the right. Rooms off the corridor are lost or saved by whether their door is shut.
const PLAN = `
                          #################
                          #...............#
                          #...............#
              #############..####...####..#
   ######     #...........#...............#############
   #....#     #...........#...............#...........#   ###############
   #....#     #...........#..####...####..#...........#   #.............#
   #....#     #...........#...........................#   #.............#
 ####D######  #...........#...............#...........#   #.............#
 #.........#  #...........#...............#...........#   #...#######...#
 #.........#  #...........#...............#...........#   #.............#
 #.........#########D############..#############.##########.............#
 #.........#............................................................#
 #.........D............................................................#
 #.........#............................................................#
 #.........########D########D###########..###########D#####.............#
 #.........#  #.........#.......#.................#.....# #.............#
 #.........#  #.........#.......#.................#.....# #...#######...#
 ####D######  #.........#.......#.................#.....# #.............#
   #....#     #.........D.......#....#...#...#....#.....# #.............#
   #....#     #.........#.......#....#...#...#....####### #.............#
   #....#     #.........#.......#.................#       ###############
   ######     ###########.......#....#...#...#....#
                        #.......#....#...#...#....#
                        #########.................#
                                #.................#
                                ###################`;

const IMPACT_TICK = 20;

const meteor = /* @__PURE__ */ defineSystem({
  key: 'meteor',
  version: 1,
  state: {},
  tick(_, { tickCount, get }) {
    if (tickCount !== IMPACT_TICK) return;
    const [station] = get(atmosMember).simulations;
    station?.editBox({ min: { x: 72, y: 12 }, max: { x: 72, y: 16 }, classification: 'open' });
  },
});

export const stationBreach: Scene = {
  name: 'station-breach',
  description: 'A meteor holes the hull, and only closed doors hold the air.',
  ticks: 900,
  options: gasOptions,
  createMembers(options) {
    const members = createDeckPlanScene('station', readDeckPlan(PLAN)).createMembers(options);
    // A caller's own breach takes the meteor's place.
    return options.breaches?.length ? members : [...members, meteor];
  },
};
