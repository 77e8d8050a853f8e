import { OrreryError } from '@orrery/runtime/engine';
import { decodeText, type FileContents } from '@orrery/runtime/text';
import { OPERATION } from '../refuse.js';
import { levelReader } from '../text.js';

/** Gives a file by its path relative to the map or world that is being read. */
export type FileSource = (path: string) => FileContents | undefined;

/** The path of what the file at `path` calls `relative`, without the steps that cancel. */
export function pathBeside(path: string, relative: string): string {
  const given = relative.replaceAll('\\', '/');
  if (/^([a-z]:)?\//i.test(given)) return given;
  const steps: string[] = [];
  for (const step of [...path.split('/').slice(0, -1), ...given.split('/')]) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps.join('/');
}

/** `place` names the file in a message. */
export function loadText(path: string, source: FileSource | undefined, place: string): string | undefined {
  const contents = source?.(path);
  if (contents === undefined) return undefined;
  if (typeof (contents as Partial<PromiseLike<unknown>> | null)?.then === 'function') {
    const problem =
      'readTileset returned a promise. Read the map without it, fetch its missingTilesets, and read it again.';
    throw new OrreryError('invalid-argument', OPERATION, problem);
  }
  return decodeText(contents, levelReader(OPERATION, place));
}
