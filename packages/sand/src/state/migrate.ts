import type { Block, Checkpoint, Data } from '@orrery/runtime';
import { requireField } from '@orrery/runtime/engine';
import { Config } from '../config.js';
import { fallbackIdentity } from '../handles.js';
import { loadConfig, loadHeader } from './load.js';
import { saveConfig } from './save.js';

/** From state version 1, in which bodies and regions have no identities, and there is no heat. */
export function migrateState(checkpoint: Checkpoint): Checkpoint {
  const header = loadHeader(checkpoint.header);
  const regions = header.regions.map((state) => {
    const size = checkpoint.blocks.find(({ key }) => key === `region ${state?.id}`)?.header as Size;
    return { ...state, identity: fallbackIdentity({ id: state?.id, ...size }) };
  });
  const blocks = checkpoint.blocks.map((block) => {
    if (block.key === 'config') return migrateConfig(block);
    return block.key === 'bodies' ? migrateBodies(block) : block;
  });
  return { ...checkpoint, header: { ...header, regions } as unknown as Data, blocks };
}

type Size = { width: number; height: number };

/** Every solid hung where it was put. */
function migrateConfig(block: Block): Block {
  const { config, passes } = loadConfig({
    ...block,
    header: { ...(block.header as object), ambientTemperature: 0 },
  });
  const materials = config.catalog.definitions.map((material) => ({
    ...material,
    hangs: material.kind === 'solid',
  }));
  return {
    ...block,
    ...saveConfig(new Config('restoreCheckpoint', { ...config.toData(), materials }), passes),
  };
}

function migrateBodies(block: Block): Block {
  const ids = requireField(block, 'id', Float64Array);
  const [widths, heights] = ['width', 'height'].map((name) =>
    requireField(block, name, Float64Array, ids.length),
  );
  const identity = ids.map((id, i) => fallbackIdentity({ id, width: widths![i]!, height: heights![i]! }));
  return { ...block, header: { keys: {} }, fields: { ...block.fields, identity } };
}
