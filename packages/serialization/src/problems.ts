import { OrreryError } from '@orrery/runtime/engine';

/** What is wrong with a file's bytes. The public function that meets one reports it under its own name. */
export class FileProblem extends Error {
  readonly code: 'not-a-save' | 'damaged-file' | 'newer-format' | 'limit-exceeded';

  constructor(code: FileProblem['code'], problem: string) {
    super(problem);
    this.code = code;
  }
}

export function damaged(problem: string): FileProblem {
  return new FileProblem('damaged-file', `the file is damaged: ${problem} Use another copy.`);
}

/** Runs `work`, and turns what it finds wrong into an error that names the operation and the file, if known. */
export function reporting<T>(operation: string, path: string | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    throw new OrreryError(error.code, operation, error.message, { file: path });
  }
}
