import { Facts, formatCount, formatMilliseconds, formatNumber, Section } from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import { useSession } from '../context.js';

export function Solvers(): JSX.Element | undefined {
  const session = useSession();
  const { stats, description, panelVersion } = session;
  // Through the slower signal, so that the figures can be read.
  void panelVersion.value;
  const project = session.project.peek();
  return (
    project && (
      <>
        <Section title="Tick">
          <Facts
            facts={[
              ['Takes', formatMilliseconds(project.tickMilliseconds)],
              ['Real time allows', formatMilliseconds(1000 / project.tickRate)],
            ]}
          />
        </Section>
        {session.engines.value.map(
          ({ member, Solvers: Part }) => Part && <Part key={member} member={member} />,
        )}
        <Section title="Members, in order">
          <Facts
            facts={
              description.value?.members.map(({ name, tickRate }) => [
                name,
                `${formatNumber(tickRate)} Hz`,
              ]) ?? []
            }
          />
        </Section>
        {session.view?.id === '3d' && (
          <Section title="Drawing">
            <Facts
              facts={[
                ['Last frame', formatMilliseconds(stats.frameMilliseconds)],
                [
                  'Work',
                  `${formatCount(stats.drawCalls, 'call')}, ${formatCount(stats.triangles, 'triangle')}`,
                ],
              ]}
            />
          </Section>
        )}
      </>
    )
  );
}
