import type { Legend } from '@orrery/sim-drawer';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentType } from 'preact';
import type { Session } from './session/session.js';
import type { Tool } from './tools/tool.js';

/** A way to look at the project. Its functions and components may read signals. */
export interface View {
  readonly id: string;
  readonly label: string;
  readonly icon: LucideIcon;
  isAvailable(): boolean;
  /** Fills the stage. It stays mounted, but hidden, while another view is chosen. */
  readonly Canvas: ComponentType;
  /** Beside the choice of view. */
  readonly Controls?: ComponentType;
  /** The View panel. */
  readonly Settings?: ComponentType;
  /** Drawn over the stage, at the bottom left. */
  readonly Readout?: ComponentType;
  legends?(): readonly Legend[];
  /** How to move about in it. */
  readonly hint: string;
}

/** Called once for each viewer, so its signals are that viewer's own. It must not use the session yet. */
export type Extension = (session: Session) => {
  readonly views?: readonly View[];
  readonly tools?: readonly Tool[];
};
