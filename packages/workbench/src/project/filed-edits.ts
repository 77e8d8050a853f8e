import type { Recording } from '@orrery/runtime';

/** Knows which edits are in some file. Branches share the entries of their common past, so one mark serves all. */
export class FiledEdits {
  readonly #entries = new WeakSet<Recording['commands'][number]>();

  /** Marks a recording's first `count` commands. */
  add({ commands }: Recording, count: number = commands.length): void {
    for (const entry of commands.slice(0, count)) this.#entries.add(entry);
  }

  covers({ commands }: Recording): boolean {
    return commands.every((entry) => this.#entries.has(entry));
  }
}
