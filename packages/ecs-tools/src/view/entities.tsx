import { DataText, formatCount, type OfMember, Section, useReading } from '@orrery/toolkit/view';
import type { JSX } from 'preact';

const SHOWN_ENTITIES = 50;

export function Entities({ member }: OfMember): JSX.Element | undefined {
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
