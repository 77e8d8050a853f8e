import type { Axis, Legend } from '@orrery/sim-drawer';
import { Box, Layers } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Extension } from '../extension.js';
import { Stage } from '../scene3d/stage.js';
import type { Session } from '../session/session.js';
import { SliceCanvas } from '../slice/slice-canvas.js';
import { useSession } from './context.js';
import { Select, Slider, set } from './controls.js';
import { SceneSettings, SliceSettings } from './panels/view-settings.js';
import { Readout } from './readout.js';

function EmptyNote(): JSX.Element | null {
  const { grids, bodySets } = useSession().world;
  const isEmpty =
    grids.value.every(({ bounds }) => !bounds) && bodySets.value.every(({ shapes }) => shapes.size === 0);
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
  const { display, world } = useSession();
  const grid = display.slicedGrid;
  const { axis, position } = display.plane.value;
  const grids = world.grids.value;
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
          onChange={(key) => display.setSlice(world.gridWithKey(key)!, axis)}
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

function listLegends(session: Session): Legend[] {
  const { world, display } = session;
  const layers = display.layers.value;
  const legends = world.grids.value
    .filter(({ kind }) => layers[kind])
    .map((grid) => display.painterOf(grid).legend);
  const showsBodies =
    layers.bodies && session.membersOf('physics').length > 0 && display.bodyColoring.value !== 'identity';
  return [...new Set(legends), ...(showsBodies ? [display.bodyPainter.value.legend] : [])];
}

export const worldViews: Extension = (session) => ({
  views: [
    {
      id: '3d',
      label: '3D',
      icon: Box,
      get hint(): string {
        return session.world.isPlanar
          ? 'Right-drag pans, the wheel zooms.'
          : 'Right-drag orbits, middle-drag pans, the wheel zooms.';
      },
      isAvailable: () => ['atmos', 'fire', 'physics'].some((kind) => session.membersOf(kind).length > 0),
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
      isAvailable: () => session.world.grids.value.length > 0,
      Canvas: PlaneCanvas,
      Controls: PlaneControls,
      Settings: SliceSettings,
      Readout,
      legends() {
        const grid = session.display.slicedGrid;
        return grid ? [session.display.painterOf(grid).legend] : [];
      },
    },
  ],
});
