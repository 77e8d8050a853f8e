import type { Figure } from '@orrery/workbench/internal';

/** What `run` shows of one engine. It is made before the first tick, so it can compare with the start. */
export interface EngineReport {
  /** Keys to add to the JSON result. */
  toJson(): object;
  toRows(): (readonly [label: string, value: string])[];
  /** The present state, for a terminal. */
  drawText?(terminal: Terminal): string;
  toFigure?(): Figure;
  /** In place of a figure, for a picture that needs no legend. */
  toPng?(): Uint8Array;
}

export interface Terminal {
  readonly columns: number;
  readonly rows: number;
  /** Bits: 24, 8, or less for plain text. */
  readonly colorDepth: number;
}
