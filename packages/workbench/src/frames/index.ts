import type { OperationTable } from '@orrery/scenes/internal';
import type { Session } from '../session.js';

export type Frames = Record<never, never>;

export const frames: OperationTable<Frames, Session> = {};
