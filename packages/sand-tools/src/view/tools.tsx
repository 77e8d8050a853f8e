import { coalesce, Select, Slider, set, Toggle, type ViewSession } from '@orrery/toolkit/view';
import { Bomb, Brush, Eraser, Hand, PaintBucket, Thermometer } from 'lucide-preact';
import type { JSX } from 'preact';
import { createClipboardTools } from './clipboard-tools.js';
import { MaterialPicker } from './materials.js';
import { createPlacingTools } from './placing-tools.js';
import type { Point, SandState } from './state.js';
import type { SandTool, Stroke } from './tool.js';

function startStroke(session: ViewSession, state: SandState, first: Point, material: string): Stroke {
  const { member } = state;
  const brush = {
    member,
    material,
    radius: state.radius.value,
    layer: state.layer.value,
    replace: material === 'empty' || state.replaces.value ? undefined : 'empty',
  };
  const isLoose =
    brush.layer === 'foreground' && state.materials.find(({ name }) => name === material)?.kind !== 'solid';
  let [from, to] = [first, first];
  // One line at a time, so that a slow world gets a coarser stroke and not a growing queue.
  const send = coalesce(async () => {
    const line = { from, to };
    from = to;
    await session.edit({ op: 'drawSandLine', ...line, ...brush });
  });
  const extend = (): void => void session.activity.during(send);
  extend();
  return {
    move(cell) {
      if (cell.x === to.x && cell.y === to.y) return;
      to = cell;
      extend();
    },
    pour() {
      if (isLoose) extend();
    },
  };
}

function startHeating(session: ViewSession, state: SandState, first: Point): Stroke {
  const brush = { member: state.member, radius: state.radius.value, temperature: state.temperature.value };
  let at = first;
  const send = coalesce(async () => void (await session.edit({ op: 'heatSand', ...at, ...brush })));
  const pour = (): void => void session.activity.during(send);
  pour();
  return {
    pour,
    move(cell) {
      if (cell.x === at.x && cell.y === at.y) return;
      at = cell;
      pour();
    },
  };
}

export function createSandTools(session: ViewSession, state: SandState): SandTool[] {
  const Layer = (): JSX.Element => (
    <Select<'foreground' | 'background'>
      label="Layer"
      value={state.layer.value}
      options={[
        ['foreground', 'Front'],
        ['background', 'Back'],
      ]}
      onChange={set(state.layer)}
    />
  );
  const Radius = (): JSX.Element => (
    <Slider label="Radius" min={0} max={40} value={state.radius.value} onChange={set(state.radius)} />
  );
  const tools: SandTool[] = [
    {
      id: 'sand-paint',
      label: 'Paint',
      icon: Brush,
      shortcut: 'b',
      hint: () => 'Drag to paint, or hold to pour. Alt-click picks a material.',
      radius: () => state.radius.value,
      begin: (cell) =>
        state.material === undefined ? undefined : startStroke(session, state, cell, state.material),
      Options: () => (
        <>
          <MaterialPicker state={state} />
          <Radius />
          <Layer />
          <Toggle label="Paint over cells" value={state.replaces.value} onChange={set(state.replaces)} />
        </>
      ),
    },
    {
      id: 'sand-erase',
      label: 'Erase',
      icon: Eraser,
      shortcut: 'x',
      hint: () => 'Drag to dig.',
      radius: () => state.radius.value,
      begin: (cell) => startStroke(session, state, cell, 'empty'),
      Options: () => (
        <>
          <Radius />
          <Layer />
        </>
      ),
    },
    {
      id: 'sand-flood',
      label: 'Flood',
      icon: PaintBucket,
      shortcut: 'g',
      hint: () => 'Click to replace the joined cells of one material.',
      radius: () => 0,
      begin(cell) {
        const { member, material, layer } = state;
        void session.edit({ op: 'floodSand', member, ...cell, material, layer: layer.value });
      },
      Options: () => (
        <>
          <MaterialPicker state={state} />
          <Layer />
        </>
      ),
    },
    {
      id: 'sand-explode',
      label: 'Explode',
      icon: Bomb,
      shortcut: 'o',
      hint: () => 'Click to blast a hole.',
      radius: () => state.blastRadius.value,
      begin(cell) {
        const fill = state.materials.find(({ name }) => name === 'fire')?.name;
        void session.edit({
          op: 'explodeSand',
          member: state.member,
          ...cell,
          radius: state.blastRadius.value,
          fill,
        });
      },
      Options: () => (
        <Slider
          label="Radius"
          min={2}
          max={60}
          value={state.blastRadius.value}
          onChange={set(state.blastRadius)}
        />
      ),
    },
    {
      id: 'sand-heat',
      label: 'Heat',
      icon: Thermometer,
      shortcut: 't',
      hint: () => 'Drag or hold to heat or cool.',
      radius: () => state.radius.value,
      begin: (cell) => startHeating(session, state, cell),
      Options: () => (
        <>
          <Slider
            label="°C"
            min={-200}
            max={1800}
            step={50}
            value={state.temperature.value}
            onChange={set(state.temperature)}
          />
          <Radius />
        </>
      ),
    },
    ...createClipboardTools(session, state),
    ...createPlacingTools(session, state),
    { id: 'sand-pan', label: 'Pan', icon: Hand, shortcut: 'h', hint: () => 'Drag to look around.' },
  ];
  return tools.map((tool) => ({ ...tool, views: ['sand'] }));
}
