import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Origin } from '@orrery/workbench/internal';
import { fileError, InputError } from './failure.js';

/** By contents, so that no other spelling of the path gets past it. */
async function holdsSource(path: string, size: number, { source }: Pick<Origin, 'source'>): Promise<boolean> {
  const inputs = source ? [source.bytes, ...source.files.map(([, bytes]) => bytes)] : [];
  if (!inputs.some(({ length }) => length === size)) return false;
  const contents = await readFile(path);
  return inputs.some((bytes) => contents.equals(bytes));
}

/** Checks before a run that its result can go to `path`, and would not replace one of its inputs. */
export async function requireOutput(
  flag: string,
  path: string,
  origin: Pick<Origin, 'source'>,
): Promise<void> {
  const fail = (error: unknown): never => {
    throw fileError('write', path, error);
  };
  await access(dirname(path), constants.W_OK).catch(fail);
  const old = await stat(path).catch(() => undefined);
  if (old?.isDirectory()) fail({ code: 'EISDIR' });
  if (old?.isFile() && (await holdsSource(path, old.size, origin).catch(fail)))
    throw new InputError(`${flag} would overwrite ${path}, which the scene is made from. Name another file.`);
}
