import { Vec3 } from '@orrery/maths';
import {
  type Cursor,
  NumberField,
  type ObjectRef,
  type OperationRequest,
  Select,
  set,
  type Tool,
  type ViewSession,
} from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { Hand, PackagePlus } from 'lucide-preact';

type Form = 'ball' | 'box' | 'capsule';

const UP: Vec3 = { x: 0, y: 1, z: 0 };
/** The speed that a drag gives, in m/s for each metre dragged. */
const SPEED_PER_METRE = 3;
/** Metres. A shorter drag is a click. */
const LEAST_DRAG = 0.2;

/** To thousandths, which is finer than a pointer and reads better in the log. A 2D body's vectors lie in X/Z. */
function toArgument(vector: Vec3, isPlanar: boolean): { x: number; y: number; z?: number } {
  const [x, y, z] = [vector.x, vector.y, vector.z].map((part) => Number(part.toFixed(3))) as [
    number,
    number,
    number,
  ];
  return isPlanar ? { x, y: z } : { x, y, z };
}

function shapeOf(form: Form, size: number, isPlanar: boolean): OperationRequest<'addBody'>['shape'] {
  if (form === 'ball') return { type: isPlanar ? 'circle' : 'sphere', radius: size / 2 };
  if (form === 'capsule') return { type: 'capsule', radius: size / 4, height: size };
  return isPlanar
    ? { type: 'box', size: { x: size, y: size } }
    : { type: 'cuboid', size: { x: size, y: size, z: size } };
}

export function createBodyTools(session: ViewSession): Tool[] {
  const form = signal<Form>('ball');
  const size = signal(1.5);
  const mass = signal(10);
  const height = signal(4);
  const speed = signal(10);
  const aim = signal<Cursor | undefined>();
  const shared = {
    views: ['3d'],
    target: 'objects',
    isAvailable: () => session.membersOf('physics').length > 0,
  } as const;

  /** In a planar world the pointer gives the place itself. */
  const releasePoint = (point: Vec3): Vec3 =>
    session.isPlanar ? point : Vec3.add(point, Vec3.scale(UP, height.value + size.value / 2));

  const drop: Tool = {
    ...shared,
    id: 'drop',
    label: 'Drop a body',
    icon: PackagePlus,
    shortcut: 'd',
    hint: () => 'Click where it should fall.',
    cursorAt: ({ point }) => point && { from: point, to: releasePoint(point) },
    click({ point, object }) {
      if (!point) return;
      const { isPlanar } = session;
      void session.edit({
        op: 'addBody',
        member: object?.member,
        dimension: isPlanar ? '2d' : '3d',
        shape: shapeOf(form.value, size.value, isPlanar),
        position: toArgument(releasePoint(point), isPlanar),
        mass: mass.value,
      });
    },
    Options: () => (
      <>
        <Select
          label="Shape"
          value={form.value}
          options={[
            ['ball', 'ball'],
            ['box', 'box'],
            ['capsule', 'capsule'],
          ]}
          onChange={set(form)}
        />
        <NumberField label="Size" unit="m" min={0.02} value={size.value} onChange={set(size)} />
        <NumberField label="Mass" unit="kg" min={0.001} value={mass.value} onChange={set(mass)} />
        {!session.isPlanar && (
          <NumberField label="Height" unit="m" min={0} value={height.value} onChange={set(height)} />
        )}
      </>
    ),
  };

  async function shove({ member, id }: ObjectRef, at: Vec3, velocity: Vec3): Promise<void> {
    const body = await session.read({ op: 'getBody', member, body: id });
    if (body?.motionType !== 'dynamic')
      return session.messages.announce('info', 'Only a dynamic body can be pushed.');
    const isPlanar = body.dimension === '2d';
    await session.edit({
      op: 'pushBody',
      member,
      body: id,
      impulse: toArgument(Vec3.scale(velocity, body.mass!), isPlanar),
      point: toArgument(at, isPlanar),
    });
  }

  const push: Tool = {
    ...shared,
    id: 'push',
    label: 'Push a body',
    icon: Hand,
    shortcut: 's',
    hint: () => 'Drag from a body to throw it that way, or click to knock it.',
    cursorAt: () => aim.value,
    cancel: () => set(aim)(undefined),
    press({ object: body, point: from, direction }) {
      if (!body || !from || !direction) return undefined;
      return {
        move: ({ point: to }) => set(aim)(to && { from, to }),
        end({ point = from }) {
          const drag = Vec3.sub(point, from);
          // Away from the eye is out of a planar world, so a click there knocks upwards.
          const away = session.isPlanar ? { x: 0, y: 0, z: 1 } : direction;
          aim.value = undefined;
          void shove(
            body,
            from,
            Vec3.length(drag) < LEAST_DRAG
              ? Vec3.scale(away, speed.value)
              : Vec3.scale(drag, SPEED_PER_METRE),
          );
        },
      };
    },
    Options: () => <NumberField label="Knock" unit="m/s" min={0} value={speed.value} onChange={set(speed)} />,
  };
  return [drop, push];
}
