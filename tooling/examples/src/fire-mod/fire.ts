// A fire mod in two stages: one measures how long each voxel has been hot, and the other burns and spreads.
import {
  type AtmosChunk,
  type AtmosSolver,
  type AtmosWorld,
  builtInSolvers,
  type CellRef,
  type ChunkField,
  declareDependencies,
  defineChunkField,
  defineService,
  defineSolverData,
  defineSolverSettings,
  linkFlags,
  type ServiceToken,
  type SolverContext,
  type SolverDataKey,
  type SolverSettings,
} from '@orrery/api';

export interface FireSettings {
  /** K. */
  readonly ignitionTemperature: number;
  /** Seconds above that temperature before a voxel catches. */
  readonly ignitionDelay: number;
  /** Moles a second. */
  readonly oxygenUse: number;
  /** Watts into the burning voxel, and into each neighbour. */
  readonly heat: number;
}

export interface FireEvents {
  onIgnited(cell: CellRef, tick: number): void;
}

export const fireSettings: SolverSettings<FireSettings> = defineSolverSettings({ key: 'fire-mod/settings' });
export const fireEvents: ServiceToken<FireEvents> = defineService('fire-mod/events');
/** The cells that caught fire in this tick, for other mods to read. */
export const ignitions: SolverDataKey<CellRef[]> = defineSolverData(
  'fire-mod/ignitions',
  (): CellRef[] => [],
);

export const fireState: ChunkField<'u8'> = defineChunkField({
  key: 'fire-mod/state',
  type: 'u8',
});
const BURNING = 1;
const BURNT = 2;

/** Seconds spent hot. */
const exposure = defineChunkField({
  key: 'fire-mod/exposure',
  type: 'f32',
  clearOnVacuum: true,
});

/** Moles. A fire goes out below this. */
const LEAST_OXYGEN = 1;

class ExposureSolver implements AtmosSolver {
  solve({ simulations, config, deltaSeconds }: SolverContext): void {
    const settings = config.getSettings(fireSettings);
    if (!settings) return;
    for (const chunk of simulations.flatMap(({ chunks }) => chunks)) {
      const seconds = chunk.field(exposure);
      for (let index = 0; index < chunk.voxelCount; index++) {
        const isHot = chunk.getTemperature(index) > settings.ignitionTemperature;
        seconds[index] = isHot ? seconds[index]! + deltaSeconds : 0;
      }
    }
  }

  secondsHot(chunk: AtmosChunk, index: number): number {
    return chunk.field(exposure)[index]!;
  }
}

class FireSolver implements AtmosSolver {
  readonly dependencies = declareDependencies({ events: fireEvents, exposure: ExposureSolver });

  solve(context: SolverContext): void {
    const settings = context.config.getSettings(fireSettings);
    for (const simulation of context.simulations) {
      simulation.getSolverData(ignitions).length = 0;
      if (!settings) continue;
      for (const chunk of simulation.chunks) this.#burn(context, settings, chunk);
    }
  }

  #burn(
    { topology, deltaSeconds, isReplaying, tickCount }: SolverContext,
    settings: FireSettings,
    chunk: AtmosChunk,
  ): void {
    const states = chunk.field(fireState);
    const stencil = topology.forChunk(chunk);
    for (let index = 0; index < chunk.voxelCount; index++) {
      const hasOxygen = chunk.getMoles(index, 'oxygen') >= LEAST_OXYGEN;
      if (
        states[index] === 0 &&
        hasOxygen &&
        this.dependencies.exposure.secondsHot(chunk, index) >= settings.ignitionDelay
      ) {
        states[index] = BURNING;
        chunk.simulation.getSolverData(ignitions).push(chunk.getCell(index));
        if (!isReplaying) this.dependencies.events.onIgnited(chunk.getCell(index), tickCount + 1);
      }
      if (states[index] !== BURNING) continue;
      if (!hasOxygen) {
        states[index] = BURNT;
        continue;
      }
      const gas = chunk.getMixture(index);
      gas.adjustMoles('oxygen', -settings.oxygenUse * deltaSeconds);
      gas.adjustMoles('carbon-dioxide', settings.oxygenUse * deltaSeconds);
      gas.addHeat(settings.heat * deltaSeconds);
      for (const neighbor of stencil.getNeighbors(index)) {
        if (neighbor.chunk.isOpen(neighbor.index))
          neighbor.chunk.getMixture(neighbor.index).addHeat(settings.heat * deltaSeconds);
      }
    }
  }
}

export function installFire({ solvers }: AtmosWorld): void {
  solvers.register('fire-mod/exposure', new ExposureSolver(), { after: builtInSolvers.thermodynamics });
  solvers.register('fire-mod/fire', new FireSolver(), {
    after: 'fire-mod/exposure',
    neighbors: {
      key: 'fire-mod/spread/v1',
      includeCartesian: true,
      links: (link) => (link.flags & linkFlags.gas) !== 0,
    },
  });
}
