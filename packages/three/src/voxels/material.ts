import { ShaderMaterial } from 'three';

// Upward faces keep their colour exactly, so that they can be read against the legend.
const vertexShader = /* glsl */ `
attribute vec4 side;
attribute vec4 tint;
uniform float dimming;
varying vec3 shaded;
varying vec3 across;
void main() {
  float light = side.z > 0.5 ? 1.0 : side.z < -0.5 ? 0.5 : side.x != 0.0 ? 0.62 : 0.78;
  shaded = mix(tint.rgb * light, vec3(0.07, 0.08, 0.11), dimming);
  // Half-way between grid lines along the normal, so that a face does not lie on one.
  across = mix(position, vec3(0.5), abs(side.xyz));
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const fragmentShader = /* glsl */ `
uniform float opacity;
varying vec3 shaded;
varying vec3 across;
void main() {
  vec3 color = shaded;
#ifdef OUTLINED
  vec3 pixel = max(fwidth(across), 1e-5);
  vec3 away = abs(fract(across + 0.5) - 0.5) / pixel;
  float line = 1.0 - clamp(min(min(away.x, away.y), away.z), 0.0, 1.0);
  // Lines fade before they are dense enough to shimmer.
  float fade = 1.0 - smoothstep(0.12, 0.35, max(max(pixel.x, pixel.y), pixel.z));
  color *= 1.0 - 0.3 * line * fade;
#endif
  gl_FragColor = vec4(color, opacity);
}`;

export interface VoxelMaterialOptions {
  /** From 0 to 1. Default 1. */
  readonly opacity?: number | undefined;
  /** Draws a line around each voxel, at the cost of no draw call. Default false. */
  readonly isOutlined?: boolean | undefined;
  /** From 0 to 1: how far the colours fade towards a dark grey. Default 0. */
  readonly dimming?: number | undefined;
  /** Lets other faces in the same place win. Default false. */
  readonly givesWay?: boolean | undefined;
}

/** For `VoxelMeshes`. It shades each side of a voxel by itself, and needs no lights. */
export function createVoxelMaterial(options: VoxelMaterialOptions = {}): ShaderMaterial {
  const { opacity = 1, isOutlined = false, dimming = 0, givesWay = false } = options;
  return new ShaderMaterial({
    vertexShader,
    fragmentShader,
    defines: isOutlined ? { OUTLINED: 1 } : {},
    uniforms: { dimming: { value: dimming }, opacity: { value: opacity } },
    transparent: opacity < 1,
    depthWrite: opacity === 1,
    polygonOffset: givesWay,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 2,
  });
}
