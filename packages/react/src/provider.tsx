import { invalidArgument } from '@orrery/runtime/engine';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useLatest } from './latest.js';
import { Runner, RunnerContext, type Running } from './runner.js';

export type { Running };

export interface WorldProviderProps {
  /**
   * Makes the world or the client, which the provider disposes when it unmounts. It is called once, in the browser.
   * To start again, give the provider another `key`.
   */
  readonly create?: (() => Running) | undefined;
  /** Instead of `create`: one that is yours to dispose. */
  readonly world?: Running | undefined;
  /** Stops the ticks of a local world, as for a timeline that is in the past. Hooks still follow it. */
  readonly paused?: boolean | undefined;
  /** Shown on the server, and until the world has been made. */
  readonly fallback?: ReactNode;
  readonly children?: ReactNode;
}

/** A world that a provider is running. */
interface Session {
  readonly given: Running | undefined;
  readonly runner: Runner;
  isWanted: boolean;
  end(): void;
}

/** Runs a frame for each of the page's, until the session ends or a frame throws. */
function startSession(given: Running | undefined, running: Running): Session {
  const runner = new Runner(running);
  let last: number | undefined;
  let request = requestAnimationFrame(function frame(now) {
    if (runner.driverCount === 0) runner.frame(Math.max(0, now - (last ?? now)) / 1000);
    last = now;
    if (!runner.view.isDisposed) request = requestAnimationFrame(frame);
  });
  const end = (): void => {
    cancelAnimationFrame(request);
    runner.dispose();
    if (!given) running.dispose();
  };
  return { given, runner, isWanted: true, end };
}

/** Runs a world or a multiplayer client once a frame, and offers it to the hooks below. */
export function WorldProvider({
  create,
  world,
  paused = false,
  fallback,
  children,
}: WorldProviderProps): ReactNode {
  if (!create === !world) throw invalidArgument('WorldProvider', 'give it either create or world.');
  const [runner, setRunner] = useState<Runner>();
  const latestCreate = useLatest(create);
  const session = useRef<Session>(undefined);

  // Not a layout effect: React ends those whenever something suspends, and the world must outlive that.
  useEffect(() => {
    if (session.current && session.current.given !== world) {
      session.current.end();
      session.current = undefined;
    }
    session.current ??= startSession(world, world ?? latestCreate.current!());
    const own = session.current;
    own.isWanted = true;
    setRunner(own.runner);
    return () => {
      own.isWanted = false;
      // StrictMode and hot reloading end an effect only to start it again at once, which must not restart the game.
      queueMicrotask(() => {
        if (own.isWanted || session.current !== own) return;
        session.current = undefined;
        setRunner(undefined);
        own.end();
      });
    };
  }, [world, latestCreate]);

  useEffect(() => {
    if (runner) runner.isPaused = paused;
  }, [runner, paused]);

  return runner ? <RunnerContext value={runner}>{children}</RunnerContext> : fallback;
}
