import type { ViewPlugin } from '@orrery/toolkit/view';
import thumbnails from '../../thumbnails.json' with { type: 'json' };
import { couplingsPlugin as headless } from '../index.js';

export const couplingsPlugin: ViewPlugin = { ...headless, view: () => ({ thumbnails }) };
