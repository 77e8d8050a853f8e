import { builtInScenes } from '../../built-in.js';
import { choose } from '../../operations/operation.js';
import { name } from '../../operations/shapes.js';
import { createCouplingKinds } from './couplings.js';
import { atmosKind, ecsKind, fireKind, physicsKind } from './engines.js';
import type { MemberKind } from './kind.js';
import { sandKind } from './sand.js';

const sceneKind: MemberKind<{ readonly scene: string }> = {
  description: 'All the members of a built-in scene.',
  input: () => ({ scene: name() }),
  plan(spec) {
    const scene = choose(
      Object.fromEntries(builtInScenes.map((each) => [each.name, each])),
      spec.scene,
      '.scene',
    );
    return {
      options: scene.options,
      build: (options, { members }) => void members.push(...scene.createMembers(options)),
    };
  },
};

export const createMemberKinds = (): Readonly<Record<string, MemberKind<never>>> =>
  ({
    atmos: atmosKind,
    physics: physicsKind,
    fire: fireKind,
    sand: sandKind,
    ecs: ecsKind,
    ...createCouplingKinds(),
    scene: sceneKind,
  }) as never;
