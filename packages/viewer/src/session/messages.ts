import { isOrreryError } from '@orrery/runtime';
import type { LogEntry } from '@orrery/workbench/core';
import { type Signal, signal } from '@preact/signals';

export type Message = LogEntry;

const KEPT_MESSAGES = 500;
const NOTICE_MILLISECONDS = 5000;

/** The workbench's own messages for these name its operations. */
const REMEDIES: Readonly<Record<string, string>> = {
  faulted: 'A tick failed part-way. Go back to the tick before it first.',
  'in-past': 'This is the past. Go to the end, or branch from here.',
  'no-project': 'No project is open. Choose a scene, or open a file.',
};

/** An error as a sentence for people, who have not seen the operation's name. */
export function describeError(error: Error): string {
  if (!isOrreryError(error)) return error.message;
  const { code, file, detail } = error;
  if (Object.hasOwn(REMEDIES, code)) return REMEDIES[code]!;
  // A name from code or from the disk keeps its case.
  return !file && /^[a-z]+ /.test(detail) ? detail[0]!.toUpperCase() + detail.slice(1) : detail;
}

/** The log, and the one notice that shows over the view. */
export class Messages {
  readonly all: Signal<readonly Message[]> = signal([]);
  readonly notice: Signal<Message | undefined> = signal();
  #sequence = 0;

  add(level: Message['level'], message: string): Message {
    const entry = { sequence: ++this.#sequence, time: Date.now(), level, message };
    this.all.value = [...this.all.peek().slice(1 - KEPT_MESSAGES), entry];
    return entry;
  }

  /** A warning or an error stays until it is dismissed or replaced. */
  announce(level: Message['level'], message: string): void {
    const entry = this.add(level, message);
    this.notice.value = entry;
    if (level !== 'info') return;
    setTimeout(() => {
      if (this.notice.peek() === entry) this.dismiss();
    }, NOTICE_MILLISECONDS);
  }

  dismiss(): void {
    this.notice.value = undefined;
  }
}
