import type { Accepted, SavedConnection, Setting } from '@orrery/station';
import {
  Absent,
  Button,
  Facts,
  formatNumber,
  NumberField,
  Section,
  Select,
  Toggle,
  useReading,
  useSession,
} from '@orrery/toolkit/view';
import { Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import type { DeviceSummary } from '../readings.js';
import { labelOf, TextField } from './fields.js';

function SettingField(props: {
  readonly label: string;
  readonly value: Setting;
  readonly accepted: Accepted | undefined;
  onChange(value: Setting): void;
}): JSX.Element {
  const { value, accepted, ...field } = props;
  if (typeof value === 'boolean') return <Toggle {...field} value={value} />;
  if (typeof value === 'number')
    return <NumberField min={0} {...Object(accepted)} {...field} value={value} />;
  if (typeof value !== 'string') {
    const onChange = (text: string): void =>
      field.onChange(text.split(',').flatMap((each) => each.trim() || []));
    return <TextField label={field.label} value={value.join(', ')} onChange={onChange} />;
  }
  if (!Array.isArray(accepted)) return <TextField {...field} value={value} />;
  return <Select {...field} value={value} options={accepted.map((choice) => [choice, choice])} />;
}

function describeConnection(connection: SavedConnection | undefined): string {
  if (connection === undefined) return 'the air here';
  if (connection === null) return 'nothing';
  if (typeof connection !== 'object')
    return typeof connection === 'string' ? `${connection} pipe` : 'a container';
  return `${connection.layer ?? 'air'} at ${connection.x}, ${connection.y}, ${connection.z}`;
}

export function DeviceInspector({
  member,
  device,
}: {
  readonly member: string;
  readonly device: DeviceSummary | undefined;
}): JSX.Element {
  const session = useSession();
  const kind = useReading({ op: 'listDeviceKinds', member })?.kinds.find(({ name }) => name === device?.kind);
  if (!device) return <Absent />;
  const { name, position, ports, settings, state } = device;
  return (
    <Section title={name}>
      <Facts
        facts={[
          ['Kind', labelOf(device.kind)],
          ['Voxel', `${position.x}, ${position.y}, ${position.z}`],
          ...(kind?.ports ?? []).map((port) => [labelOf(port), describeConnection(ports[port])] as const),
          ...Object.entries(state).map(
            ([key, value]) =>
              [labelOf(key), typeof value === 'number' ? formatNumber(value) : String(value)] as const,
          ),
        ]}
      />
      {Object.entries(settings).map(([key, value]) => (
        <SettingField
          key={`${name} ${key}`}
          label={labelOf(key)}
          value={value}
          accepted={kind?.accepts[key]}
          onChange={(changed) =>
            void session.edit({ op: 'setDevice', member, name, settings: { [key]: changed } })
          }
        />
      ))}
      <Button
        label="Remove device"
        icon={Trash2}
        onClick={() => void session.edit({ op: 'removeDevice', member, name })}
      />
    </Section>
  );
}

export function StationInspector({ member }: { readonly member: string }): JSX.Element {
  const networks = useReading({ op: 'listPipeNetworks', member })?.networks ?? [];
  return (
    <Section title="Pipe networks">
      {networks.length === 0 && <p class="empty">None yet. Use Lay pipe.</p>}
      <Facts
        facts={networks.map(({ layer, position, pressure, temperature }) => [
          `${layer} at ${position.x}, ${position.y}`,
          `${formatNumber(pressure / 1000)} kPa, ${formatNumber(temperature)} K`,
        ])}
      />
    </Section>
  );
}
