// WebGPU's own constants are globals, which Node lacks unless the host installs them.

export const BufferUsage = {
  mapRead: 1,
  copySource: 4,
  copyTarget: 8,
  uniform: 64,
  storage: 128,
  indirect: 256,
} as const;
export const TextureUsage = { copySource: 1, sampled: 4, storage: 8 } as const;
export const COMPUTE_STAGE = 4;
export const MAP_READ = 1;
