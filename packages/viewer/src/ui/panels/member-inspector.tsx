import { DataText, Facts, formatNumber, Section } from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import { useReading, useSession } from '../context.js';

interface Named {
  readonly name: string;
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
  const session = useSession();
  const Details = session.engineOf(name)?.Inspector;
  const member = session.description.value?.members.find((each) => each.name === name);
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
        {Details && <Details member={name} />}
        {isSystem && <SystemState name={name} />}
      </>
    )
  );
}
