import {
  Context,
  component,
  defineRegistry,
  type Entity,
  field,
  indexField,
  primaryKey,
  reactiveField,
  refField,
  relation,
  tag,
  transientField,
} from '@orrery/ecs';
import { Vec3 } from '@orrery/maths';
import { defineMember, type Simulation } from '@orrery/runtime';

// Compiled by types.test.ts, and never run. Exactly the lines that end in `// wrong` must fail.

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

export const registry = defineRegistry({
  position: field('vec3'),
  size: field({ width: 'u8', look: { isBold: 'bool' } }),
  age: field('u16'),
  leader: field('entity'),
  body: component({ mass: field('f32', { default: 1 }), health: reactiveField('i32') }),
  id: primaryKey({ region: 'string', number: 'u32' }),
  team: indexField('u8'),
  title: refField({ default: '' }),
  items: refField<string[]>({ default: [] }),
  keys: refField({
    default: new Set<string>(),
    codec: { encode: (keys) => [...keys], decode: (list: string[]) => new Set(list) },
  }),
  sprite: transientField<URL>(),
  frozen: tag(),
  likes: relation(),
});
const { position, size, age, leader, body, id, team, title, items, keys, sprite, frozen, likes } = registry;

export const context = new Context({ registry });
export const member = defineMember<Context<typeof registry>>('ecs');
export const simulation: Simulation = context;
export const anyContext: Context = context;
export const entity = context.createEntity({ age: 1, body: { mass: 2 }, frozen: true, likes: [] });
export const group = context.createGroup({ include: [position, body.mass, likes], exclude: [frozen] });
export const collector = context.createCollector({ key: 'c' }).watchChangesOf(body.health);
export const ageRef = context.getRef(entity, age);
export const whole = context.get(entity, body);

typeOf(context.registry).is<typeof registry>(true);
typeOf(context.get(entity, position)).is<Vec3>(true);
typeOf(context.get(entity, size)).is<{ width: number; look: { isBold: boolean } }>(true);
typeOf(context.get(entity, leader)).is<Entity | null>(true);
typeOf(whole).is<{ mass: number; health: number }>(true);
typeOf(context.tryGet(entity, title)).is<string | undefined>(true);
typeOf(context.get(entity, items)).is<readonly string[]>(true);
typeOf(context.get(entity, keys)).is<Set<string>>(true);
typeOf(context.get(entity, sprite)).is<URL | undefined>(true);
typeOf(ageRef).is<{ value: number }>(true);
typeOf(context.getOrSet(entity, leader, null)).is<{ value: Entity | null }>(true);
typeOf(context.getFixedColumns(size).look.isBold).is<Uint8Array>(true);
typeOf(context.tryGetEntityByKey(id, { region: 'a', number: 1 })).is<Entity | undefined>(true);
typeOf(context.get(entity, age)).is<string>(true); // wrong

Vec3.copy(context.get(entity, position, Vec3.create()), context.getRef(entity, position));
context.set(entity, frozen, false);
context.set(entity, items, ['axe']);
context.buildEntity().set(body, { health: 1 }).add(frozen).addRelation(likes, entity).create();
context.onValueChanged(body.health, ({ oldValue }) => typeOf(oldValue).is<number | undefined>(true));
context.onRemoved(body.mass, (_, mass) => typeOf(mass).is<number>(true));
group.readColumns([position], (_, { x }) => typeOf(x[0]).is<number | undefined>(true));
group.writeColumns([position, body.mass], ({ slots }, { x }, mass) => {
  typeOf([slots, x, mass] as const).is<readonly [Readonly<Uint32Array>, Float64Array, Float32Array]>(true);
});

context.set(entity, age, 'old'); // wrong
context.set(entity, position, { x: 1, y: 2 }); // wrong
context.set(entity, position, { x: 1, y: 2, z: 3, w: 4 }); // wrong
context.set(entity, size, { width: 1, look: { isBold: 1 } }); // wrong
context.set(entity, body, { weight: 1 }); // wrong
context.set(entity, body.weight, 1); // wrong
context.set(entity, leader, 5); // wrong
context.set(entity, sprite, 'a.png'); // wrong
context.set(entity, likes, entity); // wrong
context.get(5, age); // wrong
context.get(entity, 'age'); // wrong
context.get(entity, registry.weight); // wrong
context.get(entity, items).push('axe'); // wrong
context.getRef(entity, body.health); // wrong
context.getRef(entity, title); // wrong
context.getOrSet(entity, age, 'old'); // wrong
context.getEntityByKey(team, 1); // wrong
context.getEntityByKey(id, { region: 'a' }); // wrong
context.getEntitiesAssociatedWith(team, 'red'); // wrong
context.onValueChanged(age, () => {}); // wrong
context.addRelation(entity, frozen, entity); // wrong
context.removeRelation(entity, likes, context.getTarget(entity, likes)); // wrong
context.createEntity({ weight: 1 }); // wrong
context.createEntity({ age: true }); // wrong
context.createEntity({ body: { weight: 1 } }); // wrong
context.createEntity({ likes: 5 }); // wrong
context.buildEntity().set(title, 5); // wrong
context.destroyEntity(context.buildEntity().add(frozen)); // wrong
context.createCollector({}); // wrong
context.createGroup({ include: [tag()] }); // wrong
collector.watchChangesOf(body.mass); // wrong
group.writeColumns([body.health], () => {}); // wrong
group.writeColumns([position], (_, { w }) => w); // wrong
group.readColumns([position], (_, { x }) => x[0]!++); // wrong
field('float'); // wrong
field('u8', { default: 'none' }); // wrong
component({ inner: tag() }); // wrong
defineRegistry({ age: 'u16' }); // wrong
new Context({ registry: { age } }); // wrong
