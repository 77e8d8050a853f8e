import {
  defineMember,
  defineSystem,
  type MemberKey,
  type Simulation,
  type SystemDefinition,
} from '@orrery/runtime';
import { requireName, requireOptions, wrongValue } from '@orrery/runtime/engine';

/** What every coupling takes. `Name` stands for the usual names of the engines that it joins. */
export interface CouplingOptions<Name extends string> {
  /** Its name in the stack and in saves. Each coupling has a default. */
  readonly key?: string | undefined;
  /** Ticks a second. Default: the stack's. */
  readonly tickRate?: number | undefined;
  /** The engines' names in the stack, where they are not the usual ones. */
  readonly members?: { readonly [Usual in Name]?: string | undefined } | undefined;
}

/** A coupling that gives physics a collider. As a member of a stack, it makes that in its first tick. */
export interface BuildableCoupling<State extends object, Engines> extends SystemDefinition<State> {
  /** Makes the collider now, for queries and drawing before the first tick. Put the result in the stack instead. */
  build(engines: Engines): SystemDefinition<State>;
}

export function withBuild<State extends object, Engines extends Readonly<Record<string, Simulation>>>(
  system: SystemDefinition<State>,
  names: readonly (keyof Engines & string)[],
  update: (state: State, engines: Engines) => void,
): BuildableCoupling<State, Engines> {
  function build(engines: Engines): SystemDefinition<State> {
    requireOptions('build', engines, names);
    const wrong = names.find((name) => engines[name]?.info?.kind !== name);
    if (wrong) throw wrongValue('build', wrong, 'an engine of that kind', engines[wrong]);
    const state = { ...system.state };
    update(state, engines);
    return defineSystem({ ...system, state });
  }
  return Object.freeze({ ...system, build });
}

/** Checks what every coupling takes, and refuses misspelt options and member names. */
export function parseCoupling<Name extends string, Options extends CouplingOptions<Name>>(
  operation: string,
  options: Options,
  names: readonly Name[],
  own: readonly (keyof Options & string)[],
): {
  /** Finds an engine in the stack. */
  member<T extends Simulation>(name: Name): MemberKey<T>;
  /** The engines' names in the stack, for the system's options. */
  members: Record<string, string>;
} {
  requireOptions(operation, options, ['key', 'tickRate', 'members', ...own]);
  const given: CouplingOptions<Name>['members'] = options.members ?? {};
  requireOptions(operation, given, names, 'members');
  const members = Object.fromEntries(
    names.map((name) => [name, requireName(operation, `members.${name}`, given[name] ?? name)]),
  );
  return { member: (name) => defineMember(members[name]!), members };
}
