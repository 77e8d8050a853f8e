import { Context, defineRegistry, field, relation, tag, type ValueType } from '@orrery/ecs';
import { type EngineSpec, engineSpec, inField, type MemberKind } from '@orrery/toolkit';
import { passedOn } from '@orrery/toolkit/shapes';

export interface EcsSpec extends EngineSpec {
  /** Each is `'tag'`, `'relation'`, or the type of a field. */
  readonly components: Readonly<Record<string, ValueType | 'tag' | 'relation'>>;
}

export const ecsKind: MemberKind<EcsSpec> = {
  description: 'A world of entities.',
  input: () => ({
    ...engineSpec(),
    components: passedOn(
      'By name: "tag", "relation", a type such as "f32" or "vec2", or an object of types.',
    ),
  }),
  plan({ name = 'ecs', tickRate, components }) {
    const define = (type: EcsSpec['components'][string]) =>
      type === 'tag' ? tag() : type === 'relation' ? relation() : field(type);
    const registry = inField('components', () =>
      defineRegistry(
        Object.fromEntries(Object.entries(components).map(([key, type]) => [key, define(type)])),
      ),
    );
    return {
      options: [],
      build: (_, { members }) => void members.push({ name, simulation: new Context({ registry, tickRate }) }),
    };
  },
};
