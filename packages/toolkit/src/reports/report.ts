import type { Color, Legend } from '@orrery/sim-drawer/core';
import type { OptionTable } from '../scenes/options.js';
import type { Scene, SceneOptions } from '../scenes/scene.js';

/** A map of cells, with what explains it. */
export interface Figure {
  readonly width: number;
  readonly height: number;
  /** Undefined leaves the paper bare. */
  colorAt(index: number): Color | undefined;
  readonly caption: string;
  readonly legend: Omit<Legend, 'title'>;
}

export interface ReportOptions {
  /** The z to draw, if the user has chosen one. */
  readonly layer: number | undefined;
  /** Whether `drawText`, `toFigure` or `toPng` will be called. */
  readonly isDrawn: boolean;
  /** Those that the scene was started with. */
  readonly resources: SceneOptions;
}

/** What `orrery run` shows of one engine. It is made before the first tick, so it can compare with the start. */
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

/** What the command line does for a plug-in's subcommand. */
export interface CommandHost {
  /** Of every plug-in. */
  readonly scenes: readonly Scene[];
  readonly terminal: Terminal;
  /** A figure is written as a PNG. */
  writeFile(path: string, contents: string | Figure): Promise<void>;
  /** Prints one or the other, according to `--json`. */
  print(json: object, text: () => string): void;
}

/** A subcommand of `orrery`, with one argument. */
export interface ToolCommand<Options> {
  readonly description: string;
  readonly argument: readonly [name: string, description: string];
  readonly options: OptionTable;
  run(argument: string, options: Options, host: CommandHost): Promise<void>;
}
