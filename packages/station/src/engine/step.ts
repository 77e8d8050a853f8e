// One tick. Every awake device and network reads the state before the tick and asks for flows; the gas moves; and only
// then do states, barriers and pipes change, in order of name. So the order in which actors run cannot show.
import { type AtmosConfig, GasWatcher } from '@orrery/api';
import { compareText, restating } from '@orrery/runtime/engine';
import type { DeviceTick } from '../devices/definition.js';
import type { DeviceRecord } from '../devices/device-table.js';
import { requireState, type State } from '../devices/settings.js';
import { conduct } from '../kinds/heat.js';
import { Network } from '../pipes/piece.js';
import { showPosition } from '../positions.js';
import { burst, findBursting } from './bursts.js';
import { Inputs, WALLS } from './inputs.js';
import type { StationEvent, StationState } from './station-state.js';

type Context = { -readonly [Key in keyof DeviceTick]: DeviceTick[Key] };

const NO_STATE: State = /* @__PURE__ */ Object.freeze({});

function isUnchanged(before: Readonly<State>, after: State): boolean {
  let count = 0;
  for (const key in after) {
    if (after[key] !== before[key]) return false;
    count++;
  }
  for (const _ in before) count--;
  return count === 0;
}

export class Stepper {
  readonly #station: StationState;
  readonly #watcher: GasWatcher;
  readonly #context: Context;
  #inputs: Inputs;
  /** What the sleepers last saw. Undefined after a tick that threw, when nothing is known to be at rest. */
  #config: AtmosConfig | undefined;
  #running: DeviceRecord | undefined;
  #hasActed = false;
  #newStates: [DeviceRecord, Readonly<State>][] = [];
  /** Networks that are over their pressure, or have lost their container. */
  #troubled: Network[] = [];
  #events: StationEvent[] = [];

  constructor(station: StationState) {
    this.#station = station;
    this.#watcher = new GasWatcher(station.world);
    this.#inputs = new Inputs(station);
    this.#context = {
      position: { x: 0, y: 0, z: 0 },
      settings: {},
      state: {},
      ports: {},
      deltaSeconds: 1 / station.core.info.tickRate,
      gases: [],
      move: (...flows) => this.#acted(this.#inputs.transfers.move(...flows)),
      moveHeat: (flow) => this.#acted(this.#inputs.transfers.moveHeat(flow)),
      airAt: (position) => this.#inputs.airAt(position),
      isOpenToSpace: (position) => this.#inputs.isOpenToSpace(position),
      stateOf: (name) => this.#inputs.stateOf(name),
      emit: (type) => {
        this.#events.push({ type, device: this.#running!.name, position: this.#context.position });
        this.#hasActed = true;
      },
    };
  }

  step(): void {
    const { scheduler, world, listeners } = this.#station;
    this.#wake();
    if (scheduler.awakeCount === 0) return;
    const inputs = this.#inputs;
    this.#config = undefined;
    [this.#newStates, this.#troubled, this.#events] = [[], [], []];
    for (const actor of scheduler.take()) {
      if (!actor.isAlive) continue;
      inputs.keyCount = 0;
      this.#hasActed = false;
      if (actor instanceof Network) this.#runNetwork(actor);
      else this.#runDevice(actor);
      if (this.#hasActed) scheduler.wake(actor);
      else scheduler.waitFor(actor, inputs.keys, inputs.keyCount);
    }
    inputs.transfers.commit();
    this.#settle();
    this.#config = world.config;
    for (const event of this.#events) listeners.forEach((listener) => void listener(event));
  }

  dispose(): void {
    this.#watcher.dispose();
  }

  #wake(): void {
    const { scheduler, world, deck, devices, pipes, barriers } = this.#station;
    const changes = this.#watcher.take();
    const hasRepaired = deck && barriers.repair(deck, changes);
    for (const { simulation, position } of changes.chunks)
      if (simulation === deck?.id) scheduler.changed(showPosition(position));
    for (const id of changes.containers) scheduler.changed(id);
    if (changes.walls || hasRepaired) scheduler.changed(WALLS);
    if (this.#config === world.config && this.#inputs.deck === deck) return;
    this.#inputs = new Inputs(this.#station);
    this.#config = world.config;
    this.#context.gases = Object.freeze(Array.from(world.config.gases, ({ name }) => name));
    for (const actor of [...devices.records.values(), ...pipes.networks.values()]) scheduler.wake(actor);
  }

  #runDevice(record: DeviceRecord): void {
    const { kind, data } = record;
    const context = this.#context;
    context.position = data.position;
    context.settings = data.settings;
    context.state = kind.start ? (record.draft ?? { ...data.state }) : NO_STATE;
    context.ports = this.#inputs.portsOf(record);
    this.#running = record;
    // The draft is kept only if the tick ends and has left it as it was.
    record.draft = undefined;
    kind.tick(context);
    if (!kind.start) return;
    if (isUnchanged(data.state, context.state)) record.draft = context.state;
    else this.#newStates.push([record, requireState(`device ${record.name}`, context.state)]);
  }

  #runNetwork(network: Network): void {
    const gas = this.#inputs.container(network.container);
    if (gas.kind === 'closed' || gas.pressure > network.burstPressure) {
      this.#troubled.push(network);
      this.#hasActed = true;
    }
    for (const { position, conductance } of network.barePieces)
      conduct(this.#context, gas, this.#inputs.airAtFixed(position), conductance);
  }

  #settle(): void {
    const station = this.#station;
    for (const [{ name, data }, state] of this.#newStates.sort(([a], [b]) => compareText(a.name, b.name)))
      restating({ operation: `device ${name}` }, () =>
        station.changeDevice('tick', name, { ...data, state }),
      );
    this.#events.sort((a, b) => compareText(a.device!, b.device!));
    const first = ({ pieces }: Network): string => [...pieces].reduce((a, b) => (a.key < b.key ? a : b)).key;
    const troubled = this.#troubled.map((network) => ({ network, key: first(network) }));
    for (const { network } of troubled.sort((a, b) => compareText(a.key, b.key))) {
      const piece = findBursting(station, network, station.plumbing.gasOf(network).pressure);
      if (piece) this.#events.push(burst(station, piece));
    }
  }

  #acted(hasMoved: boolean): boolean {
    this.#hasActed ||= hasMoved;
    return hasMoved;
  }
}
