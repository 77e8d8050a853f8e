import {
  NumberField,
  type OfMember,
  Section,
  useReading,
  useSession,
  VectorField,
} from '@orrery/toolkit/view';
import type { JSX } from 'preact';

export const styles: string = /* css */ `
.parameters .field {
  justify-content: space-between;
  margin-top: 4px;

  & input {
    width: 52px;
  }
}`;

export function FireConfig({ member }: OfMember): JSX.Element | null {
  const session = useSession();
  const fire = useReading({ op: 'getFire', member });
  if (!fire) return null;
  const parameters = Object.entries(fire.parameters).filter(([name]) => !name.startsWith('visual'));
  return (
    <Section title="Fire">
      <VectorField
        label="Wind, m/s"
        isWhole
        min={-15}
        max={15}
        value={fire.wind}
        onChange={(wind) => session.edit({ op: 'updateFire', member, wind })}
      />
      <details class="parameters">
        <summary>Parameters</summary>
        {parameters.map(([name, value]) => (
          <NumberField
            key={name}
            label={name}
            isWhole
            value={value}
            onChange={(typed) => session.edit({ op: 'updateFire', member, parameters: { [name]: typed } })}
          />
        ))}
      </details>
    </Section>
  );
}
