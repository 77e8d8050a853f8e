import {
  Absent,
  Button,
  type Fact,
  Facts,
  formatNumber,
  formatVector,
  NumberField,
  type ObjectRef,
  type OfMember,
  type OperationResult,
  ReadoutCard,
  Section,
  Select,
  set,
  Toggle,
  Toggles,
  useReading,
  useSession,
  VectorField,
} from '@orrery/toolkit/view';
import { Activity, Trash2 } from 'lucide-preact';
import type { JSX } from 'preact';
import type { BodyDisplay } from './display.js';

const BRIEF_FACTS = 4;

function describeBody(body: OperationResult<'getBody'>): Fact[] {
  const {
    shape,
    motionType,
    isSleeping,
    isTrigger,
    position,
    rotation,
    mass,
    linearVelocity,
    angularVelocity,
  } = body;
  const role = motionType
    ? `${motionType}${isSleeping ? ', asleep' : ''}`
    : isTrigger
      ? 'trigger'
      : 'scenery';
  const facts: Fact[] = [
    ['Shape', shape],
    ['Role', role],
    ['Position', `${formatVector(position)} m`],
  ];
  if (typeof rotation === 'number') facts.push(['Angle', `${((rotation * 180) / Math.PI).toFixed(1)}°`]);
  if (!linearVelocity || angularVelocity === undefined || motionType === 'static') return facts;
  const spin =
    typeof angularVelocity === 'number' ? angularVelocity.toFixed(2) : formatVector(angularVelocity);
  return [
    ...facts,
    ['Velocity', `${formatVector(linearVelocity)} m/s`],
    ['Spin', `${spin} rad/s`],
    ['Mass', `${formatNumber(mass!)} kg`],
  ];
}

export function BodyReadout({ member, id }: ObjectRef): JSX.Element | undefined {
  const body = useReading({ op: 'getBody', member, body: id });
  return body && <ReadoutCard title={`Body ${body.id}`} facts={describeBody(body).slice(0, BRIEF_FACTS)} />;
}

export function BodyInspector({ member, id }: ObjectRef): JSX.Element {
  const session = useSession();
  const body = useReading({ op: 'getBody', member, body: id });
  if (!body) return <Absent />;
  return (
    <Section title={`Body ${body.id}`}>
      <Facts facts={describeBody(body)} />
      <div class="row wrapping">
        {body.motionType && (
          <Button label="Plot" icon={Activity} onClick={() => session.probes.pinToObject({ member, id })} />
        )}
        <Button
          label="Remove"
          icon={Trash2}
          onClick={() => session.edit({ op: 'removeBody', member, body: id })}
        />
      </div>
    </Section>
  );
}

export function PhysicsConfig({ member }: OfMember): JSX.Element | null {
  const session = useSession();
  const physics = useReading({ op: 'getPhysics', member });
  if (!physics) return null;
  const { settings, environment } = physics;
  const gravity = session.isPlanar ? 'gravity2D' : 'gravity';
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

export function BodySettings({
  display: { coloring, layers },
}: {
  readonly display: BodyDisplay;
}): JSX.Element {
  return (
    <>
      <Select
        label="Colour bodies by"
        value={coloring.value}
        options={[
          ['identity', 'Identity'],
          ['sleep', 'Sleep'],
          ['speed', 'Speed'],
        ]}
        onChange={set(coloring)}
      />
      <div class="toggles">
        <Toggles
          of={layers}
          labels={{
            bodies: 'Shapes',
            contacts: 'Contacts',
            joints: 'Joints',
            velocities: 'Velocities',
            bounds: 'Bounds',
          }}
        />
      </div>
      <Toggles of={layers} labels={{ seeThrough: 'See through scenery' }} />
    </>
  );
}
