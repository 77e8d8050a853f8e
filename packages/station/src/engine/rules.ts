import type { AtmosSimulationId, AtmosWorld } from '@orrery/api';
import type { Checkpoint, Simulation, SimulationInfo } from '@orrery/runtime';
import {
  badCheckpoint,
  coreOf,
  EngineCore,
  type EngineRules,
  type EngineState,
  isRecord,
  OrreryError,
  type Renames,
  type RestorePlan,
  requireCheckpointFor,
  requireInteger,
} from '@orrery/runtime/engine';
import type { AnyDeviceKind } from '../devices/definition.js';
import { deviceCommands, pipeCommands } from './commands.js';
import { planMoveIn } from './move-in.js';
import { StationState } from './station-state.js';
import { Stepper } from './step.js';

/** A station as the runtime sees it. Its gas is the gas world's state, and its own is the pipes and devices. */
export class StationRules implements EngineRules {
  readonly info: SimulationInfo;
  readonly commands: EngineRules['commands'];
  readonly state: StationState;
  readonly #stepper: Stepper;

  constructor(
    world: AtmosWorld,
    simulation: AtmosSimulationId | null,
    kinds: readonly AnyDeviceKind[],
    tickRate: number,
  ) {
    this.info = Object.freeze({ kind: 'station', stateVersion: 1, rulesVersion: 1, tickRate });
    this.state = new StationState(new EngineCore(this), world, simulation, kinds);
    this.commands = { ...pipeCommands(this.state), ...deviceCommands(this.state) };
    this.#stepper = new Stepper(this.state);
  }

  prepareTick(): void {
    if (this.state.core.scope === coreOf(this.state.world)?.scope) return;
    const problem =
      'a station and its gas world are saved and rewound together. Put both in one Stack, and tick that.';
    throw new OrreryError('not-in-stack', 'tick', problem);
  }

  step(): void {
    this.#stepper.step();
  }

  capture(): EngineState {
    return { header: { simulation: this.state.simulation }, blocks: this.state.cache.capture() };
  }

  planRestore(checkpoint: Checkpoint): RestorePlan {
    const { header } = checkpoint;
    const { state } = this;
    if (!isRecord(header)) throw badCheckpoint('the station has no header');
    const { simulation } = header;
    if (simulation !== null) requireInteger('restoreCheckpoint', 'simulation', simulation, 1);
    const blocks = state.cache.compare(checkpoint);
    const loads = [state.devices.planRestore(blocks), state.pipes.planRestore(blocks)];
    blocks.requireAllTaken();
    return {
      commit() {
        state.simulation = simulation as AtmosSimulationId | null;
        for (const load of loads) load();
      },
    };
  }

  upgrade(checkpoint: Checkpoint, renames: Renames): Checkpoint {
    requireCheckpointFor(this.info, checkpoint, true);
    const blocks = checkpoint.blocks.flatMap((block) => this.state.devices.upgrade(block, renames) ?? []);
    return { ...checkpoint, blocks };
  }

  planLoad(newEngines: readonly Simulation[]): (() => void) | undefined {
    return newEngines.includes(this.state.world) ? undefined : planMoveIn(this.state);
  }

  dispose(): void {
    this.#stepper.dispose();
  }
}
