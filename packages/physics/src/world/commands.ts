// Commands that configure the world as a whole.

import { OrreryError, requireBoolean, requireInteger, requireOptions } from '@orrery/runtime/engine';
import { BODY } from '../kernel-records.js';
import {
  type Changes,
  type Configuration,
  type Environment,
  parseEnvironment,
  parseSettings,
  parseTickRate,
  type Settings,
} from './settings.js';
import type { Commands, World } from './world.js';

export function settingsCommands(world: World): Commands {
  const { colliders } = world;
  const { calls } = world.kernel;

  /** Makes a change, and calls `notify` on every collider unless it changed nothing. */
  function reconfigure(changes: Partial<Configuration>, notify: (slot: number) => void): void {
    const former = world.configuration;
    world.configuration = { ...former, ...changes };
    if (JSON.stringify(former) !== JSON.stringify(world.configuration))
      for (const slot of colliders.slots()) notify(slot);
  }

  return {
    setTickRate(args: { readonly tickRate: number }) {
      const operation = 'setTickRate';
      const tickRate = parseTickRate(operation, requireOptions(operation, args, ['tickRate']).tickRate);
      world.requireStepClosed(operation);
      if (tickRate === world.configuration.tickRate) return;
      if (world.core.path !== '') {
        throw new OrreryError(
          'in-stack',
          operation,
          "a stack fixes its members' rates. Give the rate to the constructor.",
        );
      }
      world.epoch = { frameCount: world.frameCount, seconds: world.totalSeconds };
      reconfigure({ tickRate }, calls.touch);
    },
    applySettings(changes: Changes<Settings>) {
      const former = world.configuration.settings;
      const settings = parseSettings('applySettings', changes, former);
      const prismsOf = ({ mode, halfThickness }: Settings): number => (mode === 'mixed' ? halfThickness : 0);
      reconfigure({ settings }, prismsOf(former) === prismsOf(settings) ? calls.wake : calls.touch);
    },
    applyEnvironment(changes: Changes<Environment>) {
      const environment = parseEnvironment('applyEnvironment', changes, world.configuration.environment);
      reconfigure({ environment }, calls.wake);
    },
    setLayersCollide(args: { readonly a: number; readonly b: number; readonly collide: boolean }) {
      const operation = 'setLayersCollide';
      requireOptions(operation, args, ['a', 'b', 'collide']);
      const [a, b] = [args.a, args.b].map((layer) => requireInteger(operation, 'a layer', layer, 0, 31)) as [
        number,
        number,
      ];
      const collide = requireBoolean(operation, 'collide', args.collide);
      const separatedLayers = world.configuration.separatedLayers.map((mask, layer) => {
        const bit = layer === a ? 1 << b : layer === b ? 1 << a : 0;
        return collide ? mask & ~bit : mask | bit;
      });
      reconfigure({ separatedLayers }, (slot) => {
        if (colliders.table.getInt(slot, BODY.layer) === a) calls.disturb(slot);
      });
    },
  };
}
