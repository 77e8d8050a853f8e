import { decodeText } from '@orrery/levels/internal';

export const MAX_LINE_BYTES: number = 16 * 2 ** 20;

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** Windows PowerShell redirects text as UTF-16, in which a line's end is not a byte. */
async function* withoutUtf16(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let start: Buffer | undefined = Buffer.alloc(0);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (let chunk of input) {
    if (start) {
      start = Buffer.concat([start, chunk]);
      if (start.length < 2) continue;
      const encoding = { 65534: 'utf-16le', 65279: 'utf-16be' }[start.readUInt16BE()];
      decoder = encoding ? new TextDecoder(encoding) : undefined;
      [chunk, start] = [start, undefined];
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  if (start) yield start;
}

/** Each line of a stream, whatever its encoding and line ending. One beyond the limit is dropped, and gives undefined. */
export async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<string | undefined> {
  let parts: Buffer[] = [];
  let length = 0;
  let previous = 0;
  const add = (part: Buffer): void => {
    length += part.length;
    if (length > MAX_LINE_BYTES) parts = [];
    else parts.push(part);
  };
  const take = (): string | undefined => {
    const line = length > MAX_LINE_BYTES ? undefined : decodeText('headless', Buffer.concat(parts));
    [parts, length] = [[], 0];
    return line;
  };
  for await (const chunk of withoutUtf16(input)) {
    let start = 0;
    for (let at = 0; at < chunk.length; previous = chunk[at++]!) {
      if (chunk[at] !== LINE_FEED && chunk[at] !== CARRIAGE_RETURN) continue;
      add(chunk.subarray(start, at));
      start = at + 1;
      if (chunk[at] === CARRIAGE_RETURN || previous !== CARRIAGE_RETURN) yield take();
    }
    add(chunk.subarray(start));
  }
  if (length > 0) yield take();
}
