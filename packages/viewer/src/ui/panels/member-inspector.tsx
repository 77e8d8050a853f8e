import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useReading, useSession } from '../context.js';
import { Button, Facts, Section, Toggle, VectorField } from '../controls.js';
import { formatCount, formatNumber, formatPressure } from '../format.js';

interface Named {
  readonly name: string;
}

const SHOWN_ENTITIES = 50;
const SHOWN_CHARACTERS = 4000;

function DataText({ data }: { readonly data: unknown }): JSX.Element {
  const plain = (_: string, value: unknown): unknown =>
    typeof value === 'bigint'
      ? String(value)
      : ArrayBuffer.isView(value)
        ? `${value.byteLength} bytes`
        : value;
  const text = JSON.stringify(data, plain, 2) ?? '';
  return (
    <pre class="data">{text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}</pre>
  );
}

function GasWorld({ name: member }: Named): JSX.Element {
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
              .slice(0, SHOWN_ENTITIES)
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

function Entities({ name: member }: Named): JSX.Element | undefined {
  const page = useReading({ op: 'listEntities', member, limit: SHOWN_ENTITIES });
  return (
    page && (
      <Section title={formatCount(page.count, 'entity', 'entities')}>
        {page.entities.map(({ id, components }) => (
          <details key={id}>
            <summary class="clipped">
              {id} <span class="muted">{Object.keys(components).join(', ')}</span>
            </summary>
            <DataText data={components} />
          </details>
        ))}
        {page.count > SHOWN_ENTITIES && <p class="muted">These are the first {SHOWN_ENTITIES}.</p>}
      </Section>
    )
  );
}

function SystemState({ name: member }: Named): JSX.Element {
  const header = useReading({ op: 'getState', member })?.header as { state?: unknown } | undefined;
  return (
    <Section title="State">
      <DataText data={header?.state ?? header} />
    </Section>
  );
}

export function MemberInspector({ name }: Named): JSX.Element | undefined {
  const member = useSession().description.value?.members.find((each) => each.name === name);
  const isSystem = member?.kind.startsWith('system ');
  return (
    member && (
      <>
        <Section title={name}>
          <Facts
            facts={[
              ['Kind', isSystem ? 'system' : member.kind],
              ['Ticks a second', formatNumber(member.tickRate)],
              ['State version', String(member.stateVersion)],
              ['Rules version', String(member.rulesVersion)],
            ]}
          />
        </Section>
        {member.kind === 'atmos' && <GasWorld name={name} />}
        {member.kind === 'ecs' && <Entities name={name} />}
        {isSystem && <SystemState name={name} />}
      </>
    )
  );
}
