import type { Axis, Legend } from '@orrery/sim-drawer/core';
import { Select, Slider, set, type View } from '@orrery/toolkit/view';
import { Box, Layers } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Stage } from '../scene3d/stage.js';
import type { Session } from '../session/session.js';
import { SliceCanvas } from '../slice/slice-canvas.js';
import { useSession } from './context.js';
import { SceneSettings, SliceSettings } from './panels/view-settings.js';
import { Readout } from './readout.js';

function EmptyNote(): JSX.Element | null {
  const { grids, layers } = useSession();
  const isEmpty =
    grids.all.value.every(({ bounds }) => !bounds) && layers.value.every((layer) => layer.isEmpty());
  return isEmpty ? (
    <p class="absence">This world is empty. Choose a member in the project tree to add to it.</p>
  ) : null;
}

function StageCanvas(): JSX.Element {
  const session = useSession();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hasWebGl, setHasWebGl] = useState(true);
  useLayoutEffect(() => {
    // Asked here first, because three.js reports a missing context on the console.
    const context = canvas.current!.getContext('webgl2', { antialias: true, alpha: false });
    setHasWebGl(context !== null);
    const stage = context && new Stage(canvas.current!, context, session);
    return () => stage?.dispose();
  }, [session]);
  return (
    <>
      <canvas ref={canvas} aria-label="3D view" />
      {hasWebGl && <EmptyNote />}
      {!hasWebGl && (
        <p class="absence">
          The 3D view needs WebGL 2, which this browser does not offer. The slice works without it.
        </p>
      )}
    </>
  );
}

function PlaneCanvas(): JSX.Element {
  const session = useSession();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [slice, setSlice] = useState<SliceCanvas>();
  useLayoutEffect(() => {
    const created = new SliceCanvas(canvas.current!, session);
    setSlice(created);
    return () => created.dispose();
  }, [session]);
  return (
    <>
      <canvas ref={canvas} aria-label="Slice view" />
      {slice?.problem.value && <p class="absence">{slice.problem.value}</p>}
    </>
  );
}

function PlaneControls(): JSX.Element | null {
  const session = useSession();
  const { display } = session;
  const grid = display.slicedGrid;
  const { axis, position } = display.plane.value;
  const grids = session.grids.all.value;
  if (!grid) return null;
  const [min, max] = [grid.bounds?.min[axis] ?? 0, grid.bounds?.max[axis] ?? 0];
  return (
    <>
      {grids.length > 1 && (
        <Select
          label="Grid"
          hidesLabel
          value={grid.key}
          options={grids.map(({ key, label }) => [key, label])}
          onChange={(key) => display.setSlice(session.grids.withKey(key)!, axis)}
        />
      )}
      <Select<Axis>
        label="Axis"
        value={axis}
        options={[
          ['x', 'X'],
          ['y', 'Y'],
          ['z', 'Z'],
        ]}
        onChange={(chosen) => display.setSlice(grid, chosen)}
      />
      <Slider
        label="Slice"
        min={min}
        max={max}
        value={position}
        onChange={(moved) => set(display.plane)({ axis, position: moved })}
      />
    </>
  );
}

function listLegends({ grids, layers, display }: Session): Legend[] {
  return [
    ...grids.views.filter(({ kind }) => display.isShown(kind)).map((view) => view.painter().legend),
    ...layers.value.flatMap((layer) => layer.legend?.() ?? []),
  ];
}

export const createWorldViews = (session: Session): View[] => [
  {
    id: '3d',
    label: '3D',
    icon: Box,
    get hint(): string {
      return session.isPlanar
        ? 'Right-drag pans, the wheel zooms.'
        : 'Right-drag orbits, middle-drag pans, the wheel zooms.';
    },
    isAvailable: () => session.engines.value.some(({ grid, layer }) => grid || layer),
    Canvas: StageCanvas,
    Settings: SceneSettings,
    Readout,
    legends: () => listLegends(session),
  },
  {
    id: 'slice',
    label: 'Slice',
    icon: Layers,
    hint: 'Middle-drag pans, the wheel zooms.',
    isAvailable: () => session.grids.all.value.length > 0,
    Canvas: PlaneCanvas,
    Controls: PlaneControls,
    Settings: SliceSettings,
    Readout,
    legends() {
      const grid = session.display.slicedGrid;
      return grid ? [grid.view.painter().legend] : [];
    },
  },
];
