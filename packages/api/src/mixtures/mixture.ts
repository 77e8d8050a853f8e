import { quantaPerJoule, quantaPerMole } from '@orrery/atmos-core';
import type { Container, Parcel, Vessel } from '@orrery/atmos-core/internal';
import { type GasKey, requireGas } from '../config/gas-registry.js';
import { foreignHandle, staleHandle } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import type { Place } from './commands.js';
import { describeParcel, type GasAddition, type GasParcel, type GasPortion } from './quantities.js';

export type ContainerId = number & { readonly __brand: 'gas-container' };

/** What a mixture's handle stands on. */
interface MixtureBinding {
  readonly state: WorldState;
  readonly vessel: Vessel;
  readonly place: Place;
  /** The chunk or container whose end is the handle's end. */
  readonly owner: { readonly isAlive: boolean };
}

/** The gas of a voxel or a container, live. Every change is a command, and either happens whole or throws. */
export class GasMixture {
  readonly #binding: MixtureBinding;

  /** @internal */
  constructor(binding: MixtureBinding) {
    this.#binding = binding;
  }

  get isAlive(): boolean {
    return this.#binding.owner.isAlive && !this.#binding.state.core.isDisposed;
  }

  /** m³. */
  get volume(): number {
    return this.#live('volume').vessel.volume;
  }

  /** K, and 0 when empty. */
  get temperature(): number {
    return this.#read('temperature').temperature;
  }

  /** Pa. */
  get pressure(): number {
    return this.#read('pressure').pressureIn(this.volume);
  }

  get totalMoles(): number {
    return this.#read('totalMoles').amount / quantaPerMole;
  }

  /** J. */
  get energy(): number {
    return this.#read('energy').energy / quantaPerJoule;
  }

  /** J/K. */
  get heatCapacity(): number {
    return this.#read('heatCapacity').capacity / quantaPerMole;
  }

  getMoles(gas: GasKey): number {
    const { id } = requireGas('getMoles', this.#binding.state.config.gases, gas);
    return this.#read('getMoles').amounts[id]! / quantaPerMole;
  }

  /** Mixes gas in, with the energy that it has at its own temperature. */
  addGas(addition: GasAddition): void {
    this.run('addGas', addition);
  }

  /** Mixes in what `remove` returned. */
  add(parcel: GasParcel): void {
    this.run('addParcel', { parcel });
  }

  /** Keeps the temperature. An empty mixture starts at 293.15 K. */
  setMoles(gas: GasKey, moles: number): void {
    this.run('setMoles', { gas, moles });
  }

  /** Like `setMoles`, relative to what is there. It stops at zero. */
  adjustMoles(gas: GasKey, moles: number): void {
    this.run('adjustMoles', { gas, moles });
  }

  /** In K. An empty mixture stays as it is, and a solid or void voxel is refused. */
  setTemperature(temperature: number): void {
    this.run('setTemperature', { temperature });
  }

  /**
   * Returns the joules that the gas took: none if the mixture is empty. Negative cools, down to 1 K. A solid or
   * void voxel is refused.
   */
  addHeat(joules: number): number {
    return this.run('addHeat', { joules });
  }

  /**
   * A spark. Each reaction that has a `minTemperature` and releases heat burns all that it can here, at once, if the
   * mixture is within its flame's limits and ends hot enough to go on. A voxel that burns lights those beside it.
   * Returns whether anything burnt.
   */
  ignite(): boolean {
    return this.run('ignite', {});
  }

  /** Takes gas out of the world with its heat, by default all of it. */
  remove(portion?: GasPortion): GasParcel {
    return describeParcel(this.run('removeGas', { portion }));
  }

  /** Moves gas with its heat, by default all of it, and returns what moved. With `expansionWork`, the rest cools. */
  transferTo(target: GasMixture, portion?: GasPortion): GasParcel {
    if (!(Object(target) === target && #binding in target) || target.#binding.state !== this.#binding.state) {
      throw foreignHandle('transferTo', 'mixture', 'world');
    }
    return describeParcel(this.run('transferGas', { to: target.#live('transferTo').place, portion }));
  }

  /** @internal */
  protected run<Result>(type: string, args: object): Result {
    const { state, place } = this.#live(type);
    return state.core.run(type, { ...args, place });
  }

  #live(operation: string): MixtureBinding {
    this.#binding.state.core.requireAlive(operation);
    if (!this.#binding.owner.isAlive) throw staleHandle(operation, 'mixture');
    return this.#binding;
  }

  #read(operation: string): Parcel {
    const { state, vessel } = this.#live(operation);
    return vessel.read(state.sampler.parcel);
  }
}

/** Gas outside the grid, such as a canister's. It reacts and condenses, and is in checkpoints. */
export class GasContainer extends GasMixture {
  readonly id: ContainerId;

  /** @internal */
  constructor(state: WorldState, container: Container) {
    super({ state, vessel: container, place: container.id, owner: container });
    this.id = container.id as ContainerId;
  }

  /** In m³. The temperature stays. */
  setVolume(volume: number): void {
    this.run('setVolume', { volume });
  }

  /** Its gas is booked as removed. */
  destroy(): void {
    this.run('destroyContainer', {});
  }
}
