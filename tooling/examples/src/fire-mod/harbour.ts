import { AtmosWorld, realGases } from '@orrery/api';
import { type FireEvents, fireEvents, fireSettings, installFire } from './fire.js';
import { installSmoke } from './smoke.js';

/** A station with a hot spot at its far end, docked to a shuttle. Each is one room of 12 by 4 voxels. */
export function createHarbour(events: FireEvents): AtmosWorld {
  const settings = fireSettings.entry({
    ignitionTemperature: 600,
    ignitionDelay: 0.1,
    oxygenUse: 3,
    heat: 600_000,
  });
  const world = new AtmosWorld({ config: { gases: realGases, solverSettings: [settings] } });
  world.services.register(fireEvents, events);
  installFire(world);
  installSmoke(world);

  const createRoom = () => {
    const room = world.createSimulation({ flat: true, chunkSize: { x: 6, y: 4 } });
    for (const x of [0, 1]) room.createChunk({ x, y: 0 });
    room.editBox({ min: { x: 0, y: 0 }, max: { x: 11, y: 3 }, air: true });
    return room;
  };
  const [station, shuttle] = [createRoom(), createRoom()];
  world.createDock([1, 2].map((y) => [station.getCell({ x: 11, y }), shuttle.getCell({ x: 0, y })]));
  station.editBox({ min: { x: 0, y: 1 }, max: { x: 1, y: 2 }, temperature: 1200 });
  return world;
}
