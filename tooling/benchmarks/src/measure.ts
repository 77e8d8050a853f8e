/** One comparison, in which lower is better and both sides did the same work in the same run. */
export interface Row {
  readonly name: string;
  readonly unit: string;
  readonly ours: number;
  readonly baseline: number;
  readonly baselineName: string;
  /** The highest acceptable `ours / baseline`, where one is set. */
  readonly target?: number;
  /** Further figures, by a label that includes the unit. */
  readonly details?: Readonly<Record<string, number | string>>;
}

/** A suite's rows by name. Each is measured only if it is asked for. */
export type Suite = Readonly<Record<string, () => Omit<Row, 'name'> | Promise<Omit<Row, 'name'>>>>;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function millisecondsOf(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The median milliseconds of each contender. They take turns, so that a noisy moment affects all alike. */
export function race<Name extends string>(
  contenders: Readonly<Record<Name, () => void>>,
  { warmUps, rounds }: { readonly warmUps: number; readonly rounds: number },
): Record<Name, number> {
  const entries = Object.entries<() => void>(contenders).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (let round = -warmUps; round < rounds; round++) {
    for (const { work, times } of entries) {
      const time = millisecondsOf(work);
      if (round >= 0) times.push(time);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}
