import { ensureChromium } from '@orrery/chromium';
import { requestNodeDevice } from '@orrery/fire-gpu/node';

// SwiftShader, unless the environment names another driver to compare with it.
export const device = await requestNodeDevice({
  driver: process.env.ORRERY_VULKAN_DRIVER || (await ensureChromium()).driver,
});
