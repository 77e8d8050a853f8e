// WebGPU's types come from the DOM library or from @webgpu/types, and those two clash. So the published
// declarations bring in neither: these merge with whichever a project has, and stand alone if it has none.
declare global {
  interface GPUDevice {
    destroy(): undefined;
  }
  interface GPUTexture {
    destroy(): undefined;
  }
}

export {};
