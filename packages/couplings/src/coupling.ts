import { defineMember, type MemberKey, type Simulation } from '@orrery/runtime';
import { requireName, requireOptions } from '@orrery/runtime/internal';

/** What every coupling takes. `Name` stands for the usual names of the engines that it joins. */
export interface CouplingOptions<Name extends string> {
  /** Its name in the stack and in saves. Each coupling has a default. */
  readonly key?: string | undefined;
  /** Ticks a second. Default: the stack's. */
  readonly tickRate?: number | undefined;
  /** The engines' names in the stack, where they are not the usual ones. */
  readonly members?: { readonly [Usual in Name]?: string | undefined } | undefined;
}

/** Refuses misspelt options and member names, and returns what finds an engine in the stack. */
export function parseCoupling<Name extends string, Options extends CouplingOptions<Name>>(
  operation: string,
  options: Options,
  names: readonly Name[],
  own: readonly (keyof Options & string)[],
): <T extends Simulation>(name: Name) => MemberKey<T> {
  requireOptions(operation, options, ['key', 'tickRate', 'members', ...own]);
  const members: CouplingOptions<Name>['members'] = options.members ?? {};
  requireOptions(operation, members, names);
  return (name) => defineMember(requireName(operation, `members.${name}`, members[name] ?? name));
}
