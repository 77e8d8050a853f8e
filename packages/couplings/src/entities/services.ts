import type { FireService } from '@orrery/fire-host';
import type { StackAccess } from '@orrery/runtime';

/** A tick's context in which services' methods work, whether or not the stack was given their commands. */
export function withCommandsOf(stack: StackAccess, services: readonly FireService[]): StackAccess {
  return {
    ...stack,
    apply(command) {
      const own = services.flatMap(({ commands }) => commands).find(({ key }) => key === command.type);
      if (own) own.apply(command.args, stack);
      else stack.apply(command);
    },
  };
}
