import { Int3 } from '@orrery/maths';
import type { GasChunk } from '@orrery/sim-drawer';
import {
  Absent,
  Button,
  type Cell,
  Facts,
  formatNumber,
  formatVector,
  type Grid,
  type OfMember,
  Section,
  Slider,
  Toggle,
  useReading,
  useSession,
  VectorField,
} from '@orrery/toolkit/view';
import { Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { GasFrame, LinkSetFrame } from '../readings/frames.js';
import { formatPressure, useVoxel } from './facts.js';

const SHOWN_CANISTERS = 50;

export function GasWorldInspector({ member }: OfMember): JSX.Element {
  const session = useSession();
  const containers = useReading({ op: 'listContainers', member })?.containers ?? [];
  const [chunkSize, setChunkSize] = useState({ x: 16, y: 16, z: 16 });
  const [flat, setFlat] = useState(true);
  async function addGrid(): Promise<void> {
    const made = await session.edit({
      op: 'addSimulation',
      member,
      flat,
      chunkSize: flat ? { ...chunkSize, z: 1 } : chunkSize,
    });
    if (made) await session.edit({ op: 'addChunk', member, simulation: made.id, chunk: { x: 0, y: 0 } });
    session.display.fit();
  }
  return (
    <>
      {containers.length > 0 && (
        <Section title="Canisters">
          <Facts
            facts={containers
              .slice(0, SHOWN_CANISTERS)
              .map(({ id, volume, pressure }) => [
                `${id}: ${formatNumber(volume)} m³`,
                formatPressure(pressure),
              ])}
          />
        </Section>
      )}
      <Section title="New grid">
        <VectorField label="Chunk size" isWhole min={1} value={chunkSize} onChange={setChunkSize} />
        <Toggle label="Flat: one layer" value={flat} onChange={setFlat} />
        <Button label="Add grid" onClick={addGrid} />
      </Section>
    </>
  );
}

export function GridInspector({ grid }: { readonly grid: Grid<GasFrame> }): JSX.Element {
  const session = useSession();
  const [chunk, setChunk] = useState(Int3.create());
  const { member, simulation } = grid;
  const addChunk = (): unknown =>
    session.edit({ op: 'addChunk', member, simulation, chunk }).then(() => session.display.fit());
  return (
    <>
      <Section title="Gas">
        <Facts facts={[['Awake', String(grid.chunks.filter(({ isAwake }) => isAwake).length)]]} />
        <Button
          label="Remove this grid"
          icon={Trash2}
          onClick={() => session.edit({ op: 'removeSimulation', member, simulation })}
        />
      </Section>
      <Section title="New chunk">
        <VectorField label="Position" isWhole value={chunk} onChange={setChunk} />
        <Button label="Add chunk" onClick={addChunk} />
      </Section>
    </>
  );
}

export function ChunkInspector({
  grid,
  chunk,
}: {
  readonly grid: Grid;
  readonly chunk: GasChunk;
}): JSX.Element {
  const session = useSession();
  const edit = (op: 'wakeChunk' | 'sealChunk' | 'removeChunk') => () =>
    session.edit({ op, ...grid.target, chunk: chunk.position });
  return (
    <Section title="Gas">
      <Facts facts={[['State', chunk.isAwake ? 'awake' : 'asleep']]} />
      <div class="row wrapping">
        <Button label="Wake" onClick={edit('wakeChunk')} />
        <Button label="Wall in" onClick={edit('sealChunk')} />
        <Button
          label="Remove"
          icon={Trash2}
          onClick={() => edit('removeChunk')().then(() => session.display.clearFocus())}
        />
      </div>
    </Section>
  );
}

export function Mixture(cell: Cell): JSX.Element | null {
  const voxel = useVoxel(cell);
  const gases = Object.entries(voxel?.moles ?? {}).sort(([, a], [, b]) => b - a);
  if (!voxel || gases.length === 0) return null;
  return (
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
  );
}

const SAMPLED_LINKS = 4096;

/** Whether gas can pass an active link set, in words. */
function useLinkFlow(linkSet: LinkSetFrame | undefined): string {
  const links = linkSet?.links.slice(0, SAMPLED_LINKS) ?? [];
  const [firsts, seconds] = (['first', 'second'] as const).map((end) => {
    const positions = links.map(({ [end]: { x, y, z } }) => ({ x, y, z }));
    const { simulation } = links[0]?.[end] ?? {};
    return useReading({ op: 'sampleVoxels', member: linkSet?.member, simulation, positions })?.voxels;
  });
  const isWalled = (at: number): boolean =>
    [firsts, seconds].some((ends) => ends?.[at]?.classification === 'solid');
  const walled = links.filter((_, at) => isWalled(at)).length;
  if (walled > 0) return walled === links.length ? 'blocked by a wall' : `active, but walls block ${walled}`;
  return linkSet?.openFraction === 0 ? 'shut' : 'active';
}

export function LinkSetInspector({ linkSet }: { readonly linkSet: LinkSetFrame | undefined }): JSX.Element {
  const session = useSession();
  const flow = useLinkFlow(linkSet);
  if (!linkSet) return <Absent />;
  const { member, id, links, status, openFraction } = linkSet;
  const states = { pending: 'opens at the next tick', active: flow, closing: 'goes at the next tick' };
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
