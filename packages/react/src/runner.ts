import type { LockstepClient } from '@orrery/lockstep';
import type { MemberKey, Simulation, Stack } from '@orrery/runtime';
import { coreOf, type Engine, invalidArgument, Listeners, OrreryError } from '@orrery/runtime/engine';
import { WorldView } from '@orrery/view';
import { type Context, createContext, useContext } from 'react';

/** A stack, an engine that is in no stack, or a multiplayer client. */
export type Running = Engine | LockstepClient;

/** Runs the frames of one provider's world, and tells its hooks. */
export class Runner {
  readonly view: WorldView<Engine>;
  readonly simulation: Engine;
  readonly client: LockstepClient | undefined;
  readonly beforeFrame: Listeners<() => void> = new Listeners();
  isPaused: boolean = false;
  /** The components that call `frame` from a renderer's loop. While there are any, the provider does not. */
  driverCount: number = 0;
  readonly #afterFrame = new Listeners<() => void>();
  readonly #unsubscribe: (() => void) | undefined;

  constructor(running: Running) {
    this.view = new WorldView(running as Engine);
    this.simulation = this.view.simulation;
    this.client = coreOf(running as Engine) ? undefined : (running as LockstepClient);
    this.#unsubscribe = this.client?.onStatus(() => this.#notify());
  }

  /** Calls the listener after each frame. Returns the function that unsubscribes. */
  readonly subscribe = (listener: () => void): (() => void) => this.#afterFrame.add(listener);

  frame(deltaSeconds: number): void {
    const { client, simulation } = this;
    if (simulation.isDisposed) return;
    this.beforeFrame.notify((listener) => listener());
    if (client) client.update(deltaSeconds);
    else if (!this.isPaused && !simulation.isReplaying) {
      if ((simulation as Simulation).whenReady) void simulation.updateAsync(deltaSeconds);
      else simulation.update(deltaSeconds);
    }
    this.view.update(deltaSeconds);
    this.#notify();
  }

  /** The member that has this key, or else the world's only engine of a kind. */
  find<Found extends Simulation>(operation: string, kind: string, key?: MemberKey<Found>): Found {
    const stack = this.simulation as Partial<Stack>;
    if (key && stack.get) return stack.get(key);
    const engines = stack.engines?.map(({ simulation }) => simulation) ?? [this.simulation];
    const found = engines.filter(({ info }) => info.kind === kind);
    if (found.length === 1) return found[0] as Found;
    const remedy = found.length === 0 ? 'Add one to its stack' : 'Say which with a member key';
    throw invalidArgument(
      operation,
      `the world has ${found.length} engines of the kind "${kind}". ${remedy}.`,
    );
  }

  dispose(): void {
    this.#unsubscribe?.();
    this.view.dispose();
  }

  #notify(): void {
    if (!this.simulation.isDisposed) this.#afterFrame.notify((listener) => listener());
  }
}

export const RunnerContext: Context<Runner | undefined> = /* @__PURE__ */ createContext<Runner | undefined>(
  undefined,
);

export function useRunner(operation: string): Runner {
  const runner = useContext(RunnerContext);
  if (runner) return runner;
  throw new OrreryError(
    'no-provider',
    operation,
    'there is no world here. Use it inside <WorldProvider> or <Physics>.',
  );
}
