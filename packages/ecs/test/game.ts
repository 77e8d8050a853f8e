import {
  Context,
  component,
  defineRegistry,
  field,
  indexField,
  primaryKey,
  reactiveField,
  refField,
  relation,
  tag,
  transientField,
} from '../src/index.js';

/** One of everything. */
export const registry = defineRegistry({
  position: field('vec2'),
  velocity: field({ x: 'f32', y: 'f32' }),
  age: field('u16'),
  body: component({
    mass: field('f32', { default: 1 }),
    health: reactiveField('i32', { default: 100 }),
    mesh: transientField(),
  }),
  name: primaryKey('string'),
  cell: indexField({ x: 'i16', y: 'i16' }),
  items: refField({ default: [] }),
  sprite: transientField(),
  frozen: tag(),
  likes: relation(),
  childOf: relation({ exclusive: true, cascade: true }),
});

export const createContext = (options = {}) => new Context({ registry, ...options });

export const spawn = (context, count, valuesOf = () => ({})) =>
  Array.from({ length: count }, (_, i) => context.createEntity(valuesOf(i)));

/** A group's events from now on, as `[entity, isAdded]`. */
export function eventsOf(group) {
  const events = [];
  group.onChanged((entity, isAdded) => events.push([entity, isAdded]));
  return events;
}
