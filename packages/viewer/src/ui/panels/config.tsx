import { Plus, X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useReading, useSession } from '../context.js';
import { Button, NumberField, Section, Toggle, VectorField } from '../controls.js';

interface OfMember {
  readonly member: string;
}

const formatSide = (moles: Readonly<Record<string, number>> = {}): string =>
  Object.entries(moles)
    .map(([gas, count]) => (count === 1 ? gas : `${count} ${gas}`))
    .join(' + ') || 'nothing';

function GasConfig({ member }: OfMember): JSX.Element | null {
  const session = useSession();
  const config = useReading({ op: 'getConfig', member })?.config;
  const gases = useReading({ op: 'listGases', member })?.gases;
  const [name, setName] = useState('');
  if (!config || !gases) return null;
  const update = (change: typeof config): unknown =>
    session.edit({ op: 'updateConfig', member, config: change });
  const updateGas = (named: string, change: object): unknown =>
    update({ gases: config.gases?.map((gas) => (gas.name === named ? { ...gas, ...change } : gas)) });
  function addGas(event: Event): void {
    event.preventDefault();
    void session.edit({ op: 'addGas', member, name: name.trim() });
    setName('');
  }
  return (
    <>
      <Section title="Gases">
        <table class="gases">
          <thead>
            <tr>
              <th>Name</th>
              <th title="Molar heat capacity at constant volume">J/(mol·K)</th>
              <th colSpan={2}>Diffusion</th>
            </tr>
          </thead>
          <tbody>
            {gases.map((gas) => (
              <tr key={gas.name}>
                <td class="clipped" title={gas.name}>
                  {gas.name}
                </td>
                <td>
                  <NumberField
                    label={`Heat capacity of ${gas.name}`}
                    hidesLabel
                    value={gas.molarHeatCapacity}
                    onChange={(molarHeatCapacity) => updateGas(gas.name, { molarHeatCapacity })}
                  />
                </td>
                <td>
                  <NumberField
                    label={`Diffusion of ${gas.name}`}
                    hidesLabel
                    value={gas.diffusion}
                    onChange={(diffusion) => updateGas(gas.name, { diffusion })}
                  />
                </td>
                <td>
                  <Button
                    label={`Remove ${gas.name}`}
                    icon={X}
                    hidesLabel
                    onClick={() => session.edit({ op: 'removeGas', member, name: gas.name })}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <form class="row" onSubmit={addGas}>
          <input
            class="spacer"
            type="text"
            aria-label="Name of a new gas"
            placeholder="New gas"
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
          <button type="submit" class="outlined" disabled={name.trim() === ''}>
            <Plus size={14} aria-hidden /> Add
          </button>
        </form>
      </Section>
      <Section title="Gas flow">
        <NumberField
          label="Substeps"
          isWhole
          min={1}
          max={256}
          value={config.substeps!}
          onChange={(substeps) => update({ substeps })}
        />
        <NumberField
          label="Voxel volume"
          unit="m³"
          value={config.voxelVolume!}
          onChange={(voxelVolume) => update({ voxelVolume })}
        />
        <Toggle label="Still chunks sleep" value={config.sleep!} onChange={(sleep) => update({ sleep })} />
      </Section>
      {config.reactions?.length ? (
        <Section title="Reactions">
          {config.reactions.map((reaction) => (
            <p key={reaction.name}>
              {reaction.name}
              <br />
              <span class="muted">
                {formatSide(reaction.inputs)} → {formatSide(reaction.outputs)}
              </span>
            </p>
          ))}
        </Section>
      ) : null}
    </>
  );
}

function FireConfig({ member }: OfMember): JSX.Element | null {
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

function PhysicsConfig({ member }: OfMember): JSX.Element | null {
  const session = useSession();
  const physics = useReading({ op: 'getPhysics', member });
  if (!physics) return null;
  const { settings, environment } = physics;
  const gravity = session.world.isPlanar ? 'gravity2D' : 'gravity';
  return (
    <Section title="Physics">
      <VectorField
        label="Gravity, m/s²"
        value={environment[gravity]}
        onChange={(value) => session.edit({ op: 'updatePhysics', member, environment: { [gravity]: value } })}
      />
      <NumberField
        label="Substeps"
        isWhole
        min={1}
        value={settings.substeps}
        onChange={(substeps) => session.edit({ op: 'updatePhysics', member, settings: { substeps } })}
      />
      <Toggle
        label="Still bodies sleep"
        value={settings.sleep}
        onChange={(sleep) => session.edit({ op: 'updatePhysics', member, settings: { sleep } })}
      />
    </Section>
  );
}

export function Config(): ComponentChildren {
  const session = useSession();
  const sections = Object.entries({ atmos: GasConfig, fire: FireConfig, physics: PhysicsConfig }).flatMap(
    ([kind, Part]) => session.membersOf(kind).map((member) => <Part key={member} member={member} />),
  );
  return sections.length > 0 ? sections : <p class="empty">This project has nothing to configure here.</p>;
}
