import { createFirePainter, type FireColoring } from '@orrery/sim-drawer';
import {
  type Fact,
  type Grid,
  type GridView,
  type OperationResult,
  Select,
  set,
  Toggles,
  useReading,
} from '@orrery/toolkit/view';
import { computed, type Signal, signal } from '@preact/signals';
import type { FireFrame } from '../frames.js';
import { createFireOverlay, type FireLayers } from './fire-fields.js';

type FireCell = NonNullable<OperationResult<'sampleFire'>['cells'][number]>;

const BRIEF_FACTS = 4;

function describeFireCell(cell: FireCell): Fact[] {
  return [
    ['Material', cell.burning ? `${cell.materialClass}, burning` : cell.materialClass],
    ['Fuel', `${cell.fuel} of 15`],
    ['Heat', `${cell.heat} of 15`],
    ['Water', `${cell.water} of 3`],
    ['Smoke', `${cell.smoke} of 7`],
    ['Steam', `${cell.steam} of 7`],
    ['Ash', `${cell.ash} of 7`],
    ['Flammability', `${cell.flammability} of 3`],
    ['Target id', String(cell.targetId)],
  ];
}

/** The layer with the most that can burn. */
function busiestLayer(grid: Grid<FireFrame>): number {
  const painter = createFirePainter({ showsGround: false });
  const counts = new Array<number>((grid.bounds?.max.z ?? 0) + 1).fill(0);
  for (const chunk of grid.chunks) {
    const kinds = new Uint8Array(chunk.cells.length);
    painter.classify(chunk, kinds);
    const area = chunk.size.x * chunk.size.y;
    for (let index = 0; index < kinds.length; index++)
      if (kinds[index]) counts[chunk.origin.z + Math.floor(index / area)]!++;
  }
  return counts.indexOf(Math.max(...counts));
}

export function createFireGrid(layers: Signal<FireLayers>): GridView<FireFrame> {
  const coloring = signal<FireColoring>('material');
  const painter = computed(() =>
    createFirePainter({ coloring: coloring.value, showsGround: layers.value.ground }),
  );
  return {
    kind: 'fire',
    label: 'Fire',
    isSparse: true,
    quantities: { heat: 'Heat', fuel: 'Fuel', smoke: 'Smoke' },
    painter: () => painter.value,
    firstPlane: busiestLayer,
    describeCell({ grid, voxel }, isBrief) {
      const cell = useReading({ op: 'sampleFire', ...grid.target, positions: [voxel] })?.cells[0];
      return cell ? describeFireCell(cell).slice(0, isBrief ? BRIEF_FACTS : undefined) : undefined;
    },
    createOverlay: () => createFireOverlay(layers),
    Settings: ({ isSlice }) => (
      <>
        <Select
          label="Colour fire by"
          value={coloring.value}
          options={[
            ['material', 'Material'],
            ['heat', 'Heat'],
            ['fuel', 'Fuel'],
          ]}
          onChange={set(coloring)}
        />
        {!isSlice && (
          <div class="toggles">
            <Toggles of={layers} labels={{ flames: 'Flames', smoke: 'Smoke', ground: 'Bare ground' }} />
          </div>
        )}
      </>
    ),
  };
}
