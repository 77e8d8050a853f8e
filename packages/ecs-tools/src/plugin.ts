import type { Context } from '@orrery/ecs';
import type { EngineKind, Plugin } from '@orrery/toolkit';
import { type EntityEdits, entityEdits } from './edits.js';
import { ecsKind } from './member.js';
import { type EntityReading, entityReading } from './readings.js';

export interface EcsOperations extends EntityEdits, EntityReading {}

declare module '@orrery/toolkit' {
  interface Operations extends EcsOperations {}
}

// It has no `createEmpty`, because a registry is code.
const ecs: EngineKind<Context> = { observe: ({ entityCount }) => ({ entityCount }) };

export const ecsPlugin: Plugin = {
  name: 'ecs',
  engines: { ecs },
  memberKinds: { ecs: ecsKind },
  edits: entityEdits,
  readings: entityReading,
};
