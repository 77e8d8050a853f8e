export { ensureChromium } from './install.js';
export { launchChromium, runInChromium } from './page.js';
