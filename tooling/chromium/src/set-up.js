import { ensureChromium } from './install.js';

console.log(`Chromium: ${(await ensureChromium()).executable}`);
