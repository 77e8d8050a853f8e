import type { Legend } from '@orrery/sim-drawer/core';
import type { ComponentType } from 'preact';
import type { Object3D, Raycaster, Vector3 } from 'three';

/** A part of a member that can be selected, such as a body. */
export interface ObjectRef {
  readonly member: string;
  readonly id: number;
}

/** What the 3D view shows of one kind of engine: its grids, or a layer of objects. */
export interface Subject {
  /** Such as `'Gas'`. It heads its settings. */
  readonly label: string;
  /** The label of each quantity that Pin a probe offers. The first is the default. */
  readonly quantities?: Readonly<Record<string, string>>;
  /** Its section of the View panel. */
  readonly Settings?: ComponentType<{ readonly isSlice: boolean }>;
}

/** One member's objects in 3D, in metres with y up. */
export interface Drawing {
  readonly object: Object3D;
  /** Returns the bytes that it hands to the GPU. */
  update(): number;
  /** Points on the stage that the view should frame. */
  measure(): Vector3[];
  pick?(raycaster: Raycaster): { id: number; point: Vector3; distance: number } | undefined;
  /** Hears from where a new project is first seen. */
  onFirstLook?(eye: Vector3): void;
  dispose(): void;
}

/** How the 3D view shows objects that are not on a grid. */
export interface Layer extends Subject {
  createDrawing(member: string): Drawing;
  isEmpty(): boolean;
  /** Whether all its objects are 2D, in the X/Z plane. */
  isPlanar?(): boolean;
  legend?(): Legend | undefined;
  /** Shown while the pointer is on an object. */
  readonly Readout?: ComponentType<ObjectRef>;
  /** The field by which a probe names one of its objects, such as `'body'`. */
  readonly probeField?: string;
}
