import type { GridFrame } from '@orrery/toolkit';
import {
  createBrush,
  createScalarPainter,
  formatNumber,
  type GridView,
  type ViewParts,
  type ViewPlugin,
  type ViewSession,
} from '@orrery/toolkit/view';
import { heatPlugin, type PlateChunk } from './plugin.js';

const painter = createScalarPainter<PlateChunk>({
  title: 'Temperature',
  unit: 'K',
  range: { min: 200, max: 1000 },
  ramp: 'inferno',
  valuesOf: (chunk) => chunk.kelvins,
});

const grid: GridView<GridFrame<PlateChunk>> = {
  kind: 'heat-plate',
  label: 'Plate',
  painter: () => painter,
  quantities: { plateTemperature: 'Temperature' },
  describeCell: ({ chunk, index }) => [['Temperature', `${formatNumber(chunk.kelvins[index]!)} K`]],
};

function view(session: ViewSession): ViewParts {
  const brush = createBrush(session, {
    id: 'heat',
    label: 'Paint heat',
    shortcut: 'h',
    hint: 'Drag to set the temperature.',
    target: 'heat-plate',
    amount: { label: 'To', unit: 'K', value: 800, min: 0, max: 10_000 },
    dab({ member }, { min, max }, temperature) {
      const [width, height] = [max.x - min.x + 1, max.y - min.y + 1];
      return session.edit({ op: 'heatPlate', member, x: min.x, y: min.y, width, height, temperature });
    },
  });
  return { engines: { 'heat-plate': { grid } }, tools: [brush] };
}

/** For `orrery view hot-plate --game view.js`, and for `mountViewer`. */
export const plugins: readonly ViewPlugin[] = [{ ...heatPlugin, view }];
