// Run with: npm run build && node tooling/examples/dist/fire-mod/main.js
import type { AtmosSimulation } from '@orrery/api';
import { fireState } from './fire.js';
import { createHarbour } from './harbour.js';

function drawRow({ chunks, chunkSize }: AtmosSimulation, y: number): string {
  const states = chunks.flatMap((chunk) => [
    ...chunk.readField(fireState).subarray(y * chunkSize.x, (y + 1) * chunkSize.x),
  ]);
  return states.map((state) => '.*x'[state]).join('');
}

let hasReachedShuttle = false;
const world = createHarbour({
  onIgnited(cell, tick) {
    if (hasReachedShuttle || cell.simulation !== world.simulations[1]?.id) return;
    hasReachedShuttle = true;
    console.log(`The fire comes through the dock at tick ${tick}.\n`);
  },
});

console.log('Station and shuttle: . air, * burning, x burnt out\n');
while (world.tickCount < 60) {
  world.tick();
  if (world.tickCount % 15 !== 0) continue;
  const rows = [0, 1, 2, 3].map((y) =>
    world.simulations.map((room) => drawRow(room, y)).join(y === 1 || y === 2 ? '==' : '  '),
  );
  console.log(`tick ${world.tickCount}\n${rows.join('\n')}\n`);
}
