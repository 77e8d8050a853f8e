import type { EngineView, ViewParts, ViewPlugin, ViewSession } from '@orrery/toolkit/view';
import { Cog, Fan } from 'lucide-preact';
import { h } from 'preact';
import thumbnails from '../../thumbnails.json' with { type: 'json' };
import { stationPlugin as headless } from '../index.js';
import { idOf, StationDisplay } from './display.js';
import { DeviceInspector, StationInspector } from './inspectors.js';
import { createStationOverlay } from './overlay.js';
import { createStationTools } from './tools.js';

export type { StationOperations } from '../index.js';

function view(session: ViewSession): ViewParts {
  const display = new StationDisplay(session);
  const devicesOf = (member: string) => display.named(member)?.devices ?? [];
  const station: EngineView = {
    icon: Fan,
    listObjects(member) {
      const devices = devicesOf(member);
      return {
        count: devices.length,
        at(index) {
          const device = devices[index]!;
          const { problem = 'none' } = device.state;
          return {
            id: idOf(device),
            label: device.name,
            detail: problem === 'none' ? '' : String(problem),
            icon: Cog,
          };
        },
      };
    },
    ObjectInspector: ({ member, id }) =>
      h(DeviceInspector, { member, device: devicesOf(member).find((each) => idOf(each) === id) }),
    Inspector: StationInspector,
  };
  return {
    engines: { station },
    gridAdditions: [createStationOverlay(display)],
    tools: createStationTools(session, display),
    thumbnails,
    starter: { members: [{ kind: 'station' }] },
    onFrame: (frame) => display.apply(frame),
  };
}

export const stationPlugin: ViewPlugin = { ...headless, view };
