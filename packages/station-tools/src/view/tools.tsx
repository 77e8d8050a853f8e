import type { Face } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import {
  type Cell,
  type Drag,
  type GridBox,
  Select,
  set,
  Toggle,
  type Tool,
  useReading,
  type ViewSession,
} from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { DoorClosed, Fan, Route, SlidersHorizontal } from 'lucide-preact';
import type { JSX } from 'preact';
import { idOf, isAt, type StationCopy, type StationDisplay } from './display.js';
import { labelOf, TextField } from './fields.js';
import { layersOf } from './marks.js';

const DOORS = ['door', 'firelock'];
const FACES: readonly Face[] = ['+x', '-x', '+y', '-y', '+z', '-z'];
/** Stands for a voxel's air among the names of layers, none of which is empty. */
const AIR = '';

/** The end of the longest straight run from one voxel towards another. */
function endOfRun(from: Int3, to: Int3): Int3 {
  const reach = (axis: keyof Int3): number => Math.abs(to[axis] - from[axis]);
  const axis = (['x', 'y', 'z'] as const).reduce((a, b) => (reach(b) > reach(a) ? b : a));
  return { ...from, [axis]: to[axis] };
}

export function createStationTools(session: ViewSession, display: StationDisplay): Tool[] {
  const layer = signal('supply');
  const isCutting = signal(false);
  const dragged = signal<GridBox | undefined>();
  const doorKind = signal('door');
  const face = signal<Face>('+x');
  const deviceKind = signal('vent');
  /** By kind and port. */
  const connections = signal<Readonly<Record<string, string>>>({});

  const shared = { target: 'gas', isAvailable: () => display.stations.value.length > 0 };
  const firstStation = (): StationCopy => display.stations.value[0]!;
  /** A device's first port starts on the layer that was last laid, and the others on the air. */
  const connectionOf = (port: string, index: number): string =>
    connections.value[`${deviceKind.value} ${port}`] ??
    (index === 0 && port !== 'air' && port !== 'target' ? layer.value : AIR);

  function stationAt(cell: Cell | undefined): StationCopy | undefined {
    const station = cell && display.inGrid(cell.grid);
    if (cell && !station) session.messages.announce('error', 'This grid has no station.');
    return station;
  }

  async function place({ member }: StationCopy, cell: Cell, kind: string, parts: object): Promise<void> {
    const added = await session.edit({ op: 'addDevice', member, kind, position: cell.voxel, ...parts });
    if (added) session.select({ type: 'object', member, id: idOf(added) });
  }

  function dragPipe({ member }: StationCopy, { grid, voxel }: Cell): Drag {
    let end = voxel;
    return {
      move({ cell }) {
        if (cell) end = endOfRun(voxel, cell.voxel);
        dragged.value = { grid, box: { min: Int3.min(voxel, end), max: Int3.max(voxel, end) } };
      },
      end() {
        dragged.value = undefined;
        void session.edit({
          op: isCutting.value ? 'cutPipe' : 'layPipe',
          member,
          path: [voxel, end],
          layer: layer.value,
        });
      },
    };
  }

  function DeviceOptions(): JSX.Element {
    const kinds = useReading({ op: 'listDeviceKinds', member: firstStation().member })?.kinds ?? [];
    const layers = [...new Set([...layersOf(firstStation()), layer.value])];
    return (
      <>
        <Select
          label="Device"
          value={deviceKind.value}
          options={kinds.flatMap(({ name }) =>
            DOORS.includes(name) ? [] : [[name, labelOf(name)] as const],
          )}
          onChange={set(deviceKind)}
        />
        {kinds
          .find(({ name }) => name === deviceKind.value)
          ?.ports.map((port, index) => (
            <Select
              key={port}
              label={labelOf(port)}
              value={connectionOf(port, index)}
              options={[[AIR, 'the air'], ...layers.map((each) => [each, each] as const)]}
              onChange={(chosen) =>
                set(connections)({ ...connections.value, [`${deviceKind.value} ${port}`]: chosen })
              }
            />
          ))}
      </>
    );
  }

  return [
    {
      ...shared,
      id: 'pipe',
      label: 'Lay pipe',
      icon: Route,
      shortcut: 'y',
      hint: () => 'Drag out a straight run. Pieces of one layer join where they touch.',
      cursorAt: ({ cell }) =>
        dragged.value ?? (cell && { grid: cell.grid, box: { min: cell.voxel, max: cell.voxel } }),
      press({ cell }) {
        const station = stationAt(cell);
        return station && dragPipe(station, cell!);
      },
      cancel: () => set(dragged)(undefined),
      Options: () => (
        <>
          <TextField label="Layer" value={layer.value} onChange={(name) => name && set(layer)(name)} />
          <Toggle label="Cut" value={isCutting.value} onChange={set(isCutting)} />
        </>
      ),
    },
    {
      ...shared,
      id: 'door',
      label: 'Place door',
      icon: DoorClosed,
      shortcut: 'j',
      hint: () => 'Click a voxel to put a door on one of its faces.',
      click({ cell }) {
        const station = stationAt(cell);
        if (station) void place(station, cell!, doorKind.value, { settings: { face: face.value } });
      },
      Options: () => (
        <>
          <Select
            label="Kind"
            value={doorKind.value}
            options={DOORS.map((kind) => [kind, labelOf(kind)])}
            onChange={set(doorKind)}
          />
          <Select
            label="Face"
            value={face.value}
            options={FACES.map((each) => [each, each])}
            onChange={set(face)}
          />
        </>
      ),
    },
    {
      ...shared,
      id: 'device',
      label: 'Place device',
      icon: Fan,
      shortcut: 'v',
      hint: () => 'Click a voxel. The device connects to the pipes that pass through it.',
      async click({ cell }) {
        const station = stationAt(cell);
        if (!station) return;
        const kind = deviceKind.value;
        const all = await session.read({ op: 'listDeviceKinds', member: station.member });
        const names = all?.kinds.find(({ name }) => name === kind)?.ports ?? [];
        const ports = Object.fromEntries(
          names.map((port, index) => [port, connectionOf(port, index) || cell!.voxel]),
        );
        await place(station, cell!, kind, { ports });
      },
      Options: DeviceOptions,
    },
    {
      ...shared,
      id: 'set-device',
      label: 'Set device',
      icon: SlidersHorizontal,
      shortcut: 't',
      hint: () => 'Click a device to change it in the Inspector. Click again for the next in that voxel.',
      click({ cell }) {
        const station = stationAt(cell);
        if (!station) return;
        const here = station.devices.filter((device) => isAt(device, cell!));
        const next = here[(here.indexOf(display.selectedIn(station)!) + 1) % here.length];
        if (next) session.select({ type: 'object', member: station.member, id: idOf(next) });
        else session.messages.announce('info', 'There is no device in that voxel.');
      },
    },
  ];
}
