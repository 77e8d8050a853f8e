import type { Block, Checkpoint, Data } from '@orrery/runtime';
import { requireField } from '@orrery/runtime/engine';
import { fallbackIdentity } from '../handles.js';
import { loadHeader } from './load.js';

/** From state version 1, in which bodies and regions have no identities. */
export function migrateState(checkpoint: Checkpoint): Checkpoint {
  const header = loadHeader(checkpoint.header);
  const regions = header.regions.map((state) => {
    const size = checkpoint.blocks.find(({ key }) => key === `region ${state?.id}`)?.header as Size;
    return { ...state, identity: fallbackIdentity({ id: state?.id, ...size }) };
  });
  const blocks = checkpoint.blocks.map((block) => (block.key === 'bodies' ? migrateBodies(block) : block));
  return { ...checkpoint, header: { ...header, regions } as unknown as Data, blocks };
}

type Size = { width: number; height: number };

function migrateBodies(block: Block): Block {
  const ids = requireField(block, 'id', Float64Array);
  const [widths, heights] = ['width', 'height'].map((name) =>
    requireField(block, name, Float64Array, ids.length),
  );
  const identity = ids.map((id, i) => fallbackIdentity({ id, width: widths![i]!, height: heights![i]! }));
  return { ...block, header: { keys: {} }, fields: { ...block.fields, identity } };
}
