import type { Extension } from '../extension.js';

export const sandExtension: Extension = () => ({});
