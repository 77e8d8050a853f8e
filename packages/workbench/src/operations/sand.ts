import type { OperationTable } from '@orrery/scenes/internal';
import type { Session } from '../session.js';

export type SandReading = Record<never, never>;

export const sandReading: OperationTable<SandReading, Session> = {};
