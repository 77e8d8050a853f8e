import type { JSX } from 'preact';
import { targetOf } from '../tools/cells.js';
import type { Cell, Pick } from '../tools/tool.js';
import { useReading, useSession } from './context.js';
import { type Fact, Facts } from './controls.js';
import { formatNumber, formatVector } from './format.js';
import { describeBody, describeFireCell, describeVoxel } from './readings.js';

const SHOWN_FACTS = 4;

function Card({
  title,
  facts,
}: {
  readonly title: string;
  readonly facts: readonly (Fact | false)[];
}): JSX.Element {
  return (
    <output class="card readout" aria-label="Under the pointer" aria-live="off">
      <h3>{title}</h3>
      <Facts facts={facts} />
    </output>
  );
}

function VoxelReadout({ grid, voxel }: Cell): JSX.Element | null {
  const { gasColoring, gas } = useSession().display;
  const sample = useReading({ op: 'sampleVoxels', ...targetOf(grid), positions: [voxel] })?.voxels[0];
  if (!sample) return null;
  const facts = describeVoxel(sample).slice(0, SHOWN_FACTS);
  const moles = Object.hasOwn(sample.moles, gas.value) ? sample.moles[gas.value]! : 0;
  const shownGas =
    gasColoring.value === 'gas' && facts.length > 1 && ([gas.value, `${formatNumber(moles)} mol`] as const);
  return <Card title={`Voxel ${formatVector(sample.position)}`} facts={[...facts, shownGas]} />;
}

function FireReadout({ grid, voxel }: Cell): JSX.Element | null {
  const cell = useReading({ op: 'sampleFire', member: grid.member, positions: [voxel] })?.cells[0];
  return cell ? (
    <Card
      title={`Cell ${formatVector(cell.position)}`}
      facts={describeFireCell(cell).slice(0, SHOWN_FACTS)}
    />
  ) : null;
}

function BodyReadout({ member, id }: NonNullable<Pick['body']>): JSX.Element | null {
  const body = useReading({ op: 'getBody', member, body: id });
  return body ? <Card title={`Body ${body.id}`} facts={describeBody(body).slice(0, SHOWN_FACTS)} /> : null;
}

/** What lies under the pointer. */
export function Readout(): JSX.Element | null {
  const { body, cell } = useSession().hover.value ?? {};
  if (body) return <BodyReadout {...body} />;
  if (!cell) return null;
  return cell.grid.kind === 'gas' ? <VoxelReadout {...cell} /> : <FireReadout {...cell} />;
}
