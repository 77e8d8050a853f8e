import { createVoxelMaterial } from '@orrery/three';
import type { ShaderMaterial } from 'three';

export type VoxelFinish = 'plain' | 'outlined' | 'dimmed';

export function createVoxelMaterials(givesWay: boolean): Record<VoxelFinish, ShaderMaterial> {
  return {
    plain: createVoxelMaterial({ givesWay }),
    outlined: createVoxelMaterial({ givesWay, isOutlined: true }),
    dimmed: createVoxelMaterial({ givesWay, dimming: 0.68 }),
  };
}
