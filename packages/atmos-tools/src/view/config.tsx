import {
  Button,
  formatMilliseconds,
  NumberField,
  type OfMember,
  Section,
  Toggle,
  useReading,
  useSession,
} from '@orrery/toolkit/view';
import { Plus, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

const formatSide = (moles: Readonly<Record<string, number>> = {}): string =>
  Object.entries(moles)
    .map(([gas, count]) => (count === 1 ? gas : `${count} ${gas}`))
    .join(' + ') || 'nothing';

export function GasConfig({ member }: OfMember): JSX.Element | null {
  const session = useSession();
  const { config, pace } = useReading({ op: 'getConfig', member }) ?? {};
  const gases = useReading({ op: 'listGases', member })?.gases;
  const [name, setName] = useState('');
  if (!config || !pace || !gases) return null;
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
          label="Speed of sound"
          unit="m/s"
          min={0.1}
          max={2000}
          value={pace.speedOfSound}
          onChange={(speedOfSound) => update({ speedOfSound })}
        />
        <NumberField
          label="Substeps"
          isWhole
          min={1}
          max={256}
          value={pace.substeps}
          onChange={(substeps) => update({ substeps })}
        />
        <NumberField
          label="Voxel volume"
          unit="m³"
          value={config.voxelVolume!}
          onChange={(voxelVolume) => update({ voxelVolume })}
        />
        <NumberField
          label="Gravity along z"
          unit="m/s²"
          value={config.gravity?.z ?? 0}
          onChange={(z) => update({ gravity: { ...config.gravity, z } })}
        />
        <Toggle
          label="Expanding gas cools"
          value={config.expansionWork!}
          onChange={(expansionWork) => update({ expansionWork })}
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

export function GasPipeline({ member }: OfMember): JSX.Element {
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
