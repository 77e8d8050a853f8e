import type { RoomGas, RoomOpening } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import type { OperationTable, Workspace } from '@orrery/toolkit';
import { type GasTarget, gasTarget, simulationOf } from '../targets.js';

export interface RoomReading {
  listRooms(args: GasTarget): {
    rooms: (RoomGas & { anchor: Int3; volume: number; openings: RoomOpening[] })[];
  };
}

export const roomReading: OperationTable<RoomReading, Workspace> = {
  listRooms: {
    description: "Lists a grid's rooms, with their gas and their openings to space.",
    input: gasTarget,
    run: (target, { project }) => ({
      rooms: simulationOf(project, target)
        .rooms.list()
        .map((room) => ({
          anchor: room.anchor,
          volume: room.volume,
          ...room.measure(),
          openings: room.getOpenings(),
        })),
    }),
  },
};
