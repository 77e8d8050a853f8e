import { identityOf, type LinkSet } from '@orrery/atmos-core/internal';
import {
  type EngineRules,
  requireArray,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import { cellOf, requireVoxel, unknownId } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import { type LinkOptions, type LinkRequest, linkFlags } from './link.js';

export function linkCommands({ gas, core }: WorldState): EngineRules['commands'] {
  function setWith(operation: string, id: number): LinkSet {
    const set = gas.links.get(id);
    if (set) return set;
    throw unknownId(operation, 'link set', id);
  }

  return {
    createLinks(args: LinkOptions & { links: readonly LinkRequest[] }) {
      const operation = 'createLinks';
      const {
        links,
        flags = linkFlags.all,
        openFraction = 1,
      } = requireOptions(operation, args, ['links', 'flags', 'openFraction']);
      requireArray(operation, 'links', links, 1);
      for (const link of links) requireOptions(operation, link, ['first', 'second', 'flags']);
      const checked = links.map((link: LinkRequest) => ({
        first: cellOf(requireVoxel(operation, gas, link.first)),
        second: cellOf(requireVoxel(operation, gas, link.second)),
        flags: requireInteger(operation, 'flags', link.flags ?? flags, 1, 2 ** 31 - 1),
      }));
      return gas.links.create(
        operation,
        checked,
        requireNumber(operation, 'openFraction', openFraction, 0, 1),
        identityOf(core.tickCount),
      );
    },
    destroyLinks: ({ id }: { id: number }) => gas.links.destroy(setWith('destroy', id)),
    setOpenFraction({ id, openFraction }: { id: number; openFraction: number }) {
      const operation = 'setOpenFraction';
      gas.links.setOpenFraction(
        setWith(operation, id),
        requireNumber(operation, 'openFraction', openFraction, 0, 1),
      );
    },
  };
}
