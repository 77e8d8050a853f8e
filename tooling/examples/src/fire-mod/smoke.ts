// A second mod, which knows of the first only its queue of ignitions.
import type { AtmosWorld } from '@orrery/api';
import { ignitions } from './fire.js';

export function installSmoke(world: AtmosWorld): void {
  world.setConfig(world.config.with({ gases: [...world.config.gases, { name: 'smoke' }] }));
  world.solvers.register(
    'smoke-mod/smoke',
    ({ simulations }) => {
      for (const simulation of simulations) {
        for (const cell of simulation.getSolverData(ignitions))
          simulation.addGas(cell, { gas: 'smoke', moles: 0.5, temperature: 700 });
      }
    },
    { after: 'fire-mod/fire' },
  );
}
