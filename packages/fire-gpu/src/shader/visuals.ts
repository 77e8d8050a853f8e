/** The textures for renderers. No rule reads them, and theirs are the shader's only floats. */
export const visuals = /* wgsl */ `
@group(0) @binding(6) var intensityTexture: texture_storage_3d<rgba8unorm, write>;
@group(0) @binding(7) var detailTexture: texture_storage_3d<rgba8unorm, write>;

fn paint(at: vec3i, state: u32) {
  let heat = heatOf(state);
  let fire = select(0, min(255, u.visualFireBase + u.visualFireHeat * heat / 15), isBurning(state));
  let amounts = vec3i(smokeOf(state), steamOf(state), ashOf(state));
  let visibility = max(
    max(fire, u.visualHeatVisibility * heat / 15),
    max(u.visualSmokeVisibility * max(amounts.x, amounts.y), u.visualAshVisibility * amounts.z) / 7,
  );
  let intensities = vec4i(fire, amounts * vec3i(u.visualSmoke, u.visualSteam, u.visualAsh) / 7);
  let details = vec4i(visibility, heat * 17, 255 * vec2i(smokeContaminationOf(state), ashContaminationOf(state)) / 7);
  textureStore(intensityTexture, at, vec4f(intensities) / 255.0);
  textureStore(detailTexture, at, vec4f(details) / 255.0);
}
`;
