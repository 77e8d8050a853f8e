import type { EffectDefinition, EffectListener, Simulation, Stack, SystemDefinition } from '@orrery/runtime';
import { invalidArgument } from '@orrery/runtime/engine';
import type { Trackable, TrackOptions, ViewItem, WorldView } from '@orrery/view';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { useLatest } from './latest.js';
import { useRunner } from './runner.js';
import { isSameValue } from './same-value.js';

/** The provider's stack or engine, or its client's. Using it causes no further renders. */
export function useWorld<World extends Simulation = Stack>(): World {
  return useRunner('useWorld').simulation as Simulation as World;
}

/** The view that the provider updates in each frame, as `TrackedObjects` and `TrackedInstances` need. */
export function useView(): WorldView {
  return useRunner('useView').view;
}

/**
 * Reads anything of the world after each frame, and renders again only if that has changed. Plain objects and arrays
 * compare by what they hold.
 */
export function useWorldValue<Value, World extends Simulation = Stack>(read: (world: World) => Value): Value {
  const runner = useRunner('useWorldValue');
  const last = useRef<{ value: Value }>(undefined);
  return useSyncExternalStore(runner.subscribe, () => {
    if (last.current && runner.simulation.isDisposed) return last.current.value;
    const value = read(runner.simulation as Simulation as World);
    if (!last.current || !isSameValue(last.current.value, value)) last.current = { value };
    return last.current.value;
  });
}

function useStack(operation: string): Stack {
  const { simulation } = useRunner(operation);
  if ('stateOf' in simulation) return simulation as Stack;
  throw invalidArgument(
    operation,
    `the world is a lone ${simulation.info.kind}, and only a stack has systems and effects.`,
  );
}

/** A system's state, or the part of it that `select` gives. It renders again only when that changes. */
export function useSystemState<State extends object, Selected = State>(
  system: SystemDefinition<State>,
  select: (state: State) => Selected = (state) => state as unknown as Selected,
): Selected {
  const stack = useStack('useSystemState');
  return useWorldValue(() => select(stack.stateOf(system)));
}

/** Hears each of a stack's effects once, however often its tick runs. `cancel` hears of one that was mispredicted. */
export function useWorldEffect<Payload>(
  effect: EffectDefinition<Payload>,
  play: EffectListener<Payload>['play'],
  cancel?: EffectListener<Payload>['cancel'],
): void {
  const stack = useStack('useWorldEffect');
  const latest = useLatest({ play, cancel });
  useEffect(
    () =>
      stack.onEffect(effect, {
        play: (played) => latest.current.play(played),
        cancel: (cancelled) => latest.current.cancel?.(cancelled),
      }),
    [stack, effect, latest],
  );
}

const NOTHING: readonly never[] = [];

/**
 * The bodies or entities of a source. It renders again only when one appears or goes: key each by its `identity`.
 * `source` must be the same object in each render, so make a `poseSource()` in `useMemo`.
 */
export function useTracked<Id extends number>(
  source: Trackable<Id>,
  { filter, teleportDistance }: Pick<TrackOptions<Id>, 'filter' | 'teleportDistance'> = {},
): readonly ViewItem<Id>[] {
  const { view, simulation } = useRunner('useTracked');
  const [items, setItems] = useState<readonly ViewItem<Id>[]>(NOTHING);
  const latestFilter = useLatest(filter);
  useEffect(() => {
    if (view.isDisposed || simulation.isDisposed) return;
    // In the order of appearance, which spares React from moving any.
    const shown = new Set<ViewItem<Id>>();
    let hasChanged = false;
    const track = view.track<Id, void>(source, {
      teleportDistance,
      filter: (id) => latestFilter.current?.(id) ?? true,
      onAppear(item) {
        shown.add(item);
        hasChanged = true;
      },
      onDisappear(item) {
        shown.delete(item);
        hasChanged = true;
      },
      onUpdate() {
        if (hasChanged) setItems([...shown]);
        hasChanged = false;
      },
    });
    return () => {
      track.dispose();
      setItems(NOTHING);
    };
  }, [view, simulation, source, teleportDistance, latestFilter]);
  return items;
}
