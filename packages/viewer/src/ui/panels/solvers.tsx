import type { JSX } from 'preact';
import { useReading, useSession } from '../context.js';
import { Facts, Section, Toggle } from '../controls.js';
import { formatCount, formatMilliseconds, formatNumber } from '../format.js';

function GasPipeline({ member }: { readonly member: string }): JSX.Element {
  const session = useSession();
  const solvers = useReading({ op: 'listSolvers', member })?.solvers ?? [];
  const total = solvers.reduce(
    (sum, { isEnabled, milliseconds = 0 }) => sum + (isEnabled ? milliseconds : 0),
    0,
  );
  return (
    <Section title={`Pipeline of ${member}`}>
      {solvers.map(({ name, isEnabled, milliseconds }) => (
        <div key={name} class="measure" title={name}>
          <Toggle
            label={name}
            value={isEnabled}
            onChange={(value) => session.edit({ op: 'setSolverEnabled', member, name, isEnabled: value })}
          />
          <span class="muted">{isEnabled ? formatMilliseconds(milliseconds) : 'off'}</span>
          <meter
            aria-label={`Share of the time in ${name}`}
            value={isEnabled && total > 0 ? (milliseconds ?? 0) / total : 0}
          />
        </div>
      ))}
    </Section>
  );
}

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
        {session.membersOf('atmos').map((member) => (
          <GasPipeline key={member} member={member} />
        ))}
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
