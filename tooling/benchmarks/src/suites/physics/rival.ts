/** Where a dynamic body is, and how fast it goes. */
export interface Sample {
  readonly height: number;
  readonly speed: number;
}

/** Another engine's world, with the same bodies as a context. */
export interface Rival {
  readonly name: string;
  step(): void;
  samples(): Sample[];
  free(): void;
}
