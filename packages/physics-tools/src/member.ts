import { PhysicsContext } from '@orrery/physics';
import {
  addLabel,
  engineSpec,
  inField,
  type LevelledSpec,
  levelReference,
  type MemberKind,
  planLevel,
} from '@orrery/toolkit';
import { type PhysicsChanges, physicsChanges } from './edits/bodies.js';
import { preparePhysicsLevel } from './levels/level.js';

export const physicsKind: MemberKind<LevelledSpec & PhysicsChanges> = {
  description: 'A world of rigid bodies.',
  isInNewProject: true,
  input: () => ({ ...engineSpec(), ...physicsChanges(), level: levelReference() }),
  plan({ name = 'physics', tickRate, level, settings = {}, environment = {} }, surroundings) {
    const buildLevel = planLevel(level, surroundings, preparePhysicsLevel);
    return {
      options: ['sleep'],
      build({ sleep = settings.sleep }, assembly) {
        const physics = inField('tickRate', () => new PhysicsContext({ tickRate }));
        assembly.members.push({ name, simulation: physics });
        addLabel(assembly, level?.label, { id: buildLevel?.(physics).grid });
        inField('settings', () => physics.applySettings({ ...settings, sleep }));
        inField('environment', () => physics.applyEnvironment(environment));
      },
    };
  },
};
