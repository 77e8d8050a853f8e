export type { PoseSource } from '@orrery/runtime/engine';
export type { ViewItem } from './item.js';
export type { Track, TrackOptions } from './track.js';
export { type Trackable, type ViewedClient, WorldView, type WorldViewOptions } from './world-view.js';
