import type { Writable } from 'node:stream';
import { isOrreryError } from '@orrery/runtime';
import { isRecord, OrreryError, show } from '@orrery/runtime/engine';
import { decodeText, parseJson } from '@orrery/runtime/text';
import type { Workbench, WorkbenchRequest } from '@orrery/workbench';
import { describeFailure } from '../failure.js';
import { MAX_LINE_BYTES, readLines } from './lines.js';

const PROTOCOL_VERSION = 1;
const lineReader = {
  operation: 'headless',
  subject: 'the line',
  code: 'bad-request',
  maxLength: MAX_LINE_BYTES,
  limits: { depth: 256, parts: 2 ** 21, values: 2 ** 21 },
};

export interface Runner {
  readonly workbench: Workbench;
  /** Of the command. */
  readonly version: string;
  /** Stops a script at its first failed line. */
  readonly bails?: boolean | undefined;
}

export interface Outcome {
  readonly hasFailed: boolean;
  readonly hasExited: boolean;
}

function refuse(problem: string): never {
  throw new OrreryError('bad-request', 'headless', `${problem}.`);
}

/** What JSON lacks becomes text: bigints, numbers that are not finite, and a file's bytes in base64. */
function toWire(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (key === 'bytes' && original instanceof Uint8Array) return Buffer.from(original).toString('base64');
  if (ArrayBuffer.isView(original)) return Array.from(original as Uint8Array);
  const isUnwritable = typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
  return isUnwritable ? String(value) : value;
}

function decodeBytes(file: unknown): void {
  if (!isRecord(file) || typeof file.bytes !== 'string') return;
  // Buffer would pass over such a character, and so read another file than the one meant.
  const stray = /[^\w+/=\s-]/u.exec(file.bytes);
  if (stray) refuse(`bytes must be base64, but has ${show(stray[0])}`);
  file.bytes = Buffer.from(file.bytes, 'base64');
}

/** Undefined for a blank line or a comment. */
function parseRequest(bytes: Uint8Array): Record<string, unknown> | undefined {
  const line = decodeText(bytes, lineReader);
  if (/^\s*($|#|\/\/)/.test(line)) return undefined;
  const request = parseJson(line, lineReader);
  if (!isRecord(request)) refuse(`a request is an object with an "op", not ${show(request)}`);
  return request;
}

async function answer({ workbench, version }: Runner, line: Record<string, unknown>): Promise<unknown> {
  const { id, protocolVersion = PROTOCOL_VERSION, ...request } = line;
  if (typeof id === 'object' && id !== null) refuse(`id must be a number or a string, but is ${show(id)}`);
  if (protocolVersion !== PROTOCOL_VERSION)
    refuse(`this is version ${PROTOCOL_VERSION} of the protocol, not ${show(protocolVersion)}`);
  const { op, ...others } = request;
  if (op === 'openFile' || op === 'loadReplay')
    for (const file of [request, request.files].flat()) decodeBytes(file);
  if (op !== 'hello' && op !== 'exit') return workbench.run(request as unknown as WorkbenchRequest);
  for (const key of Object.keys(others)) refuse(`${op} has no field ${show(key)}`);
  if (op === 'exit') return undefined;
  const { operations } = await workbench.run({ op: 'listOperations' });
  return { protocolVersion, version, operations: ['hello', 'exit', ...operations.map((each) => each.op)] };
}

/** Answers each request of one client with one line, until its input ends or it says `exit`. */
export async function converse(
  runner: Runner,
  input: AsyncIterable<Buffer>,
  output: Writable,
): Promise<Outcome> {
  let hasFailed = false;
  let number = 0;
  for await (const line of readLines(input)) {
    number++;
    let id: unknown = null;
    let hasExited = false;
    let reply: string;
    try {
      const request = parseRequest(line);
      if (!request) continue;
      if (typeof request.id !== 'object') id = request.id ?? null;
      reply = JSON.stringify({ id, ok: true, result: (await answer(runner, request)) ?? {} }, toWire);
      hasExited = request.op === 'exit';
    } catch (error) {
      hasFailed = true;
      const code = isOrreryError(error) ? error.code : 'failed';
      reply = JSON.stringify({
        id,
        ok: false,
        error: { code, message: describeFailure(error), line: number },
      });
    }
    // Waiting keeps a client that never reads from filling the memory.
    await new Promise((resolve) => output.write(`${reply}\n`, resolve));
    if (hasExited || (hasFailed && runner.bails)) return { hasFailed, hasExited };
  }
  return { hasFailed, hasExited: false };
}
