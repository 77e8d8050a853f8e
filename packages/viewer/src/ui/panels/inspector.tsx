import { Int3 } from '@orrery/maths';
import { Activity, Focus, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { targetOf } from '../../tools/cells.js';
import type { Cell } from '../../tools/tool.js';
import { chunkHolding, type Grid } from '../../world/world-model.js';
import { useReading, useSession } from '../context.js';
import { Button, Facts, Section, Slider, VectorField } from '../controls.js';
import { formatNumber, formatVector } from '../format.js';
import { describeBody, describeFireCell, describeVoxel } from '../readings.js';
import { MemberInspector } from './member-inspector.js';

interface Owned {
  readonly member: string;
  readonly id: number;
}

const Absent = (): JSX.Element => <p class="empty">What you selected does not exist at this tick.</p>;
const formatSize = ({ x, y, z }: Int3): string => `${x} × ${y} × ${z}`;

function CellActions(cell: Cell): JSX.Element {
  const { probes, display } = useSession();
  const { grid, voxel } = cell;
  const chunk = chunkHolding(grid, voxel);
  return (
    <div class="row wrapping">
      <Button
        label="Plot"
        icon={Activity}
        onClick={() => probes.pinToCell(cell, grid.kind === 'gas' ? 'pressure' : 'heat')}
      />
      {chunk && (
        <Button label="Focus its chunk" icon={Focus} onClick={() => display.focusChunk(grid, chunk)} />
      )}
    </div>
  );
}

function VoxelInspector(cell: Cell): JSX.Element | null {
  const reading = useReading({ op: 'sampleVoxels', ...targetOf(cell.grid), positions: [cell.voxel] });
  const voxel = reading?.voxels[0];
  if (!voxel) return reading ? <Absent /> : null;
  const gases = Object.entries(voxel.moles).sort(([, a], [, b]) => b - a);
  return (
    <>
      <Section title={`Voxel ${formatVector(voxel.position)}`}>
        <Facts facts={describeVoxel(voxel)} />
        <CellActions {...cell} />
      </Section>
      {gases.length > 0 && (
        <Section title="Mixture">
          {gases.map(([name, moles]) => (
            <div key={name} class="measure">
              <span class="clipped">{name}</span>
              <span>
                {formatNumber(moles)} mol{' '}
                <span class="muted">{((100 * moles) / voxel.totalMoles).toFixed(1)}%</span>
              </span>
              <meter aria-label={`Share of ${name}`} value={moles / voxel.totalMoles} />
            </div>
          ))}
        </Section>
      )}
    </>
  );
}

function FireCellInspector(cell: Cell): JSX.Element | null {
  const sample = useReading({ op: 'sampleFire', member: cell.grid.member, positions: [cell.voxel] })
    ?.cells[0];
  if (!sample) return null;
  return (
    <Section title={`Cell ${formatVector(sample.position)}`}>
      <Facts facts={describeFireCell(sample)} />
      <CellActions {...cell} />
    </Section>
  );
}

function ChunkInspector({ grid, position }: { readonly grid: Grid; readonly position: Int3 }): JSX.Element {
  const session = useSession();
  const chunk = grid.chunks.find((each) => Int3.equals(each.position, position));
  if (!chunk) return <Absent />;
  const edit = (op: 'wakeChunk' | 'sealChunk' | 'removeChunk') => () =>
    session.edit({ op, ...targetOf(grid), chunk: position });
  return (
    <Section title={`Chunk ${formatVector(position)}`}>
      <Facts
        facts={[
          ['First voxel', formatVector(chunk.origin)],
          ['Size', formatSize(chunk.size)],
          'isAwake' in chunk && ['State', chunk.isAwake ? 'awake' : 'asleep'],
        ]}
      />
      <div class="row wrapping">
        <Button label="Focus" icon={Focus} onClick={() => session.display.focusChunk(grid, chunk)} />
        {session.display.focus.value && (
          <Button label="Clear focus" shortcut="Esc" onClick={() => session.display.clearFocus()} />
        )}
      </div>
      {grid.kind === 'gas' && (
        <div class="row wrapping">
          <Button label="Wake" onClick={edit('wakeChunk')} />
          <Button label="Wall in" onClick={edit('sealChunk')} />
          <Button
            label="Remove"
            icon={Trash2}
            onClick={() => edit('removeChunk')().then(() => session.display.clearFocus())}
          />
        </div>
      )}
    </Section>
  );
}

function GridInspector({ grid }: { readonly grid: Grid }): JSX.Element {
  const session = useSession();
  const [position, setPosition] = useState(Int3.create());
  const { chunks, bounds } = grid;
  const awakeCount = chunks.filter((chunk) => 'isAwake' in chunk && chunk.isAwake).length;
  return (
    <>
      <Section title={`Grid ${grid.label}`}>
        <Facts
          facts={[
            ['Chunks', String(chunks.length)],
            grid.kind === 'gas' && ['Awake', String(awakeCount)],
            chunks[0] && ['Chunk size', formatSize(chunks[0].size)],
            bounds && ['From', formatVector(bounds.min)],
            bounds && ['To', formatVector(bounds.max)],
            ['Flat', grid.isFlat ? 'yes' : 'no'],
          ]}
        />
        {grid.kind === 'gas' && (
          <Button
            label="Remove this grid"
            icon={Trash2}
            onClick={() =>
              session.edit({ op: 'removeSimulation', member: grid.member, simulation: grid.simulation })
            }
          />
        )}
      </Section>
      {grid.kind === 'gas' && (
        <Section title="New chunk">
          <VectorField label="Position" isWhole value={position} onChange={setPosition} />
          <Button
            label="Add chunk"
            onClick={() =>
              session
                .edit({ op: 'addChunk', ...targetOf(grid), chunk: position })
                .then(() => session.display.fit())
            }
          />
        </Section>
      )}
    </>
  );
}

function BodyInspector({ member, id }: Owned): JSX.Element {
  const session = useSession();
  const body = useReading({ op: 'getBody', member, body: id });
  if (!body) return <Absent />;
  return (
    <Section title={`Body ${body.id}`}>
      <Facts facts={describeBody(body)} />
      <div class="row wrapping">
        {body.motionType && (
          <Button
            label="Plot"
            icon={Activity}
            onClick={() => session.probes.pinToBody({ member, id }, 'speed')}
          />
        )}
        <Button
          label="Remove"
          icon={Trash2}
          onClick={() => session.edit({ op: 'removeBody', member, body: id })}
        />
      </div>
    </Section>
  );
}

function LinkSetInspector({ member, id }: Owned): JSX.Element {
  const session = useSession();
  const linkSet = session.world.linkSets.value.find((each) => each.member === member && each.id === id);
  if (!linkSet) return <Absent />;
  const { links, status, openFraction } = linkSet;
  const states = { pending: 'opens at the next tick', active: 'active', closing: 'goes at the next tick' };
  return (
    <Section title={links.length > 1 ? 'Dock' : 'Portal'}>
      <Facts
        facts={[
          ['State', states[status]],
          ['Links', String(links.length)],
          links[0] && ['From', formatVector(links[0].first)],
          links[0] && ['To', formatVector(links[0].second)],
        ]}
      />
      <Slider
        label="Valve"
        min={0}
        max={1}
        step={0.05}
        value={openFraction}
        text={`${Math.round(100 * openFraction)}%`}
        onChange={(value) =>
          session.edit({ op: 'setOpenFraction', member, linkSet: id, openFraction: value })
        }
      />
      <Button
        label="Remove"
        icon={Trash2}
        isDisabled={status === 'closing'}
        onClick={() => session.edit({ op: 'destroyLinkSet', member, linkSet: id })}
      />
    </Section>
  );
}

export function Inspector(): JSX.Element {
  const { selection, world } = useSession();
  const selected = selection.value;
  if (!selected)
    return <p class="empty">Click something with the Inspect tool, or choose it in the project tree.</p>;
  if (selected.type === 'member') return <MemberInspector key={selected.member} name={selected.member} />;
  if (!('gridKey' in selected))
    return selected.type === 'body' ? <BodyInspector {...selected} /> : <LinkSetInspector {...selected} />;
  const grid = world.gridWithKey(selected.gridKey);
  if (!grid) return <Absent />;
  if (selected.type === 'grid') return <GridInspector grid={grid} />;
  if (selected.type === 'chunk') return <ChunkInspector grid={grid} position={selected.position} />;
  return grid.kind === 'gas' ? (
    <VoxelInspector grid={grid} voxel={selected.voxel} />
  ) : (
    <FireCellInspector grid={grid} voxel={selected.voxel} />
  );
}
