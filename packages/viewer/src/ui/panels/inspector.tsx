import { Int3 } from '@orrery/maths';
import {
  Absent,
  Button,
  Facts,
  formatVector,
  type Grid,
  Section,
  type StoredCell,
} from '@orrery/toolkit/view';
import { Activity, Focus } from 'lucide-preact';
import type { JSX } from 'preact';
import { locate } from '../../world/grids.js';
import { useSession } from '../context.js';
import { titleOf } from '../readout.js';
import { MemberInspector } from './member-inspector.js';

const formatSize = ({ x, y, z }: Int3): string => `${x} × ${y} × ${z}`;

function CellInspector(cell: StoredCell): JSX.Element {
  const { probes, display } = useSession();
  const { grid, voxel, chunk } = cell;
  const { view } = grid;
  return (
    <>
      <Section title={titleOf(cell)}>
        <Facts facts={view.describeCell?.(cell, false) ?? []} />
        <div class="row wrapping">
          {view.quantities && <Button label="Plot" icon={Activity} onClick={() => probes.pinToCell(cell)} />}
          <Button label="Focus its chunk" icon={Focus} onClick={() => display.focusChunk(grid, chunk)} />
        </div>
      </Section>
      {view.CellInspector && <view.CellInspector grid={grid} voxel={voxel} />}
    </>
  );
}

function ChunkInspector({ grid, position }: { readonly grid: Grid; readonly position: Int3 }): JSX.Element {
  const session = useSession();
  const chunk = grid.chunks.find((each) => Int3.equals(each.position, position));
  if (!chunk) return <Absent />;
  return (
    <>
      <Section title={`Chunk ${formatVector(position)}`}>
        <Facts
          facts={[
            ['First voxel', formatVector(chunk.origin)],
            ['Size', formatSize(chunk.size)],
          ]}
        />
        <div class="row wrapping">
          <Button label="Focus" icon={Focus} onClick={() => session.display.focusChunk(grid, chunk)} />
          {session.display.focus.value && (
            <Button label="Clear focus" shortcut="Esc" onClick={() => session.display.clearFocus()} />
          )}
        </div>
      </Section>
      {grid.view.ChunkInspector && <grid.view.ChunkInspector grid={grid} chunk={chunk} />}
    </>
  );
}

function GridInspector({ grid }: { readonly grid: Grid }): JSX.Element {
  const { chunks, bounds } = grid;
  return (
    <>
      <Section title={`Grid ${grid.label}`}>
        <Facts
          facts={[
            ['Chunks', String(chunks.length)],
            chunks[0] && ['Chunk size', formatSize(chunks[0].size)],
            bounds && ['From', formatVector(bounds.min)],
            bounds && ['To', formatVector(bounds.max)],
            ['Flat', grid.isFlat ? 'yes' : 'no'],
          ]}
        />
      </Section>
      {grid.view.GridInspector && <grid.view.GridInspector grid={grid} />}
    </>
  );
}

export function Inspector(): JSX.Element {
  const session = useSession();
  const selected = session.selection.value;
  if (!selected)
    return <p class="empty">Click something with the Inspect tool, or choose it in the project tree.</p>;
  if (selected.type === 'member') return <MemberInspector key={selected.member} name={selected.member} />;
  if (selected.type === 'object') {
    const Contents = session.engineOf(selected.member)?.ObjectInspector ?? Absent;
    return <Contents member={selected.member} id={selected.id} />;
  }
  const grid = session.grids.withKey(selected.gridKey);
  if (!grid) return <Absent />;
  if (selected.type === 'grid') return <GridInspector grid={grid} />;
  if (selected.type === 'chunk') return <ChunkInspector grid={grid} position={selected.position} />;
  const cell = locate({ grid, voxel: selected.voxel });
  return cell ? <CellInspector key={grid.kind} {...cell} /> : <Absent />;
}
