import type { ViewPlugin } from '@orrery/toolkit/view';
import { Users } from 'lucide-preact';
import { ecsPlugin as headless } from '../index.js';
import { Entities } from './entities.js';

export type { EcsOperations } from '../index.js';

export const ecsPlugin: ViewPlugin = {
  ...headless,
  view: () => ({ engines: { ecs: { icon: Users, Inspector: Entities } } }),
};
