import type { Legend } from '@orrery/sim-drawer/core';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentType } from 'preact';
import type { Frame, FrameRequest } from '../plugins/frames.js';
import type { Plugin } from '../plugins/plugin.js';
import type { GridAddition, GridView } from './grids.js';
import type { Layer, ObjectRef } from './layers.js';
import type { ViewSession } from './session.js';
import type { Tool } from './tool.js';

/** A way to look at the project. */
export interface View {
  readonly id: string;
  readonly label: string;
  readonly icon: LucideIcon;
  isAvailable(): boolean;
  /** A project opens in this view, unless it has a grid for the 3D view to show. */
  readonly isPreferred?: boolean;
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
  /** For `readFrame`, while it is shown. A change reads nothing again, so their reader must date its answer by them. */
  frameOptions?(): FrameRequest;
}

export interface OfMember {
  readonly member: string;
}

/** A member's objects, for the project tree. They are described on demand, since there may be many thousands. */
export interface ObjectList {
  /** Beside the member's name. */
  readonly detail?: string;
  readonly count: number;
  at(index: number): { id: number; label: string; detail: string; icon: LucideIcon };
}

/** What the viewer shows of each member of one kind. */
export interface EngineView {
  readonly icon?: LucideIcon;
  // biome-ignore lint/suspicious/noExplicitAny: each engine has its own type of frame, which this both takes and gives
  readonly grid?: GridView<any>;
  readonly layer?: Layer;
  listObjects?(member: string): ObjectList;
  /** Fills the Inspector panel while one of its objects is selected. */
  readonly ObjectInspector?: ComponentType<ObjectRef>;
  /** Its sections of the panels of these names. */
  readonly Inspector?: ComponentType<OfMember>;
  readonly Config?: ComponentType<OfMember>;
  readonly Solvers?: ComponentType<OfMember>;
}

export interface Shortcut {
  /** As `KeyboardEvent.key` gives them, letters in lower case. */
  readonly keys: readonly string[];
  readonly label: string;
  readonly does: string;
  run(event: KeyboardEvent): void;
}

/** What a plug-in adds to a viewer. Every function and component in it may read signals, and is then kept up to date. */
export interface ViewParts {
  /** By the `kind` in an engine's `info`. */
  readonly engines?: Readonly<Record<string, EngineView>>;
  /** What to draw over another plug-in's grids. */
  readonly gridAdditions?: readonly GridAddition[];
  readonly views?: readonly View[];
  readonly tools?: readonly Tool[];
  readonly shortcuts?: readonly Shortcut[];
  /** CSS, which comes after the viewer's own. */
  readonly styles?: string;
  /** The address of each scene's picture in the gallery, of 208 by 124 pixels. */
  readonly thumbnails?: Readonly<Record<string, string>>;
  /** Its part of the scene file that New project opens. */
  readonly starter?: { readonly members: readonly object[]; readonly setup?: readonly object[] };
  /** For `readFrame`. When they change, the whole world is read again. */
  frameOptions?(): FrameRequest;
  /** Hears each frame, once the session's grids have taken theirs. */
  onFrame?(frame: Frame): void;
  /** Chooses a first look at a new project, after its first frame. */
  onProject?(): void;
  /** Why its scenes that need a GPU cannot run in this browser, if they cannot. */
  findGpuProblem?(): Promise<string | undefined>;
}

/** A plug-in that the viewer can also draw and edit. */
export interface ViewPlugin extends Plugin {
  /** Called once for each viewer, so the signals that it makes are that viewer's own. */
  view?(session: ViewSession): ViewParts;
}
