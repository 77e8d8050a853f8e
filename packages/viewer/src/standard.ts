// The build adds each standard plug-in's view to it: see scripts/generate.js.
export { standardPlugins } from './generated/standard.js';
