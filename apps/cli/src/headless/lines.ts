import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';

export const MAX_LINE_BYTES: number = 16 * 2 ** 20;

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/**
 * The bytes of each line of a stream, whatever its line ending. Windows PowerShell redirects text as UTF-16, so a
 * line of such a stream is given the stream's mark. One beyond the limit is cut just past it.
 */
export async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let mark: Buffer | undefined;
  let unread: Buffer = Buffer.alloc(0);
  let parts: Buffer[] = [];
  let length = 0;
  let previous = 0;
  const add = (part: Buffer): void => {
    if (length <= MAX_LINE_BYTES) parts.push(part);
    length += part.length;
  };
  const take = (): Buffer => {
    const line = Buffer.concat(mark ? [mark, ...parts] : parts);
    [parts, length] = [[], 0];
    return line;
  };
  for await (const piece of input) {
    unread = Buffer.concat([unread, piece]);
    if (!mark) {
      if (unread.length < 2) continue;
      mark = unread.subarray(0, getBOMEncoding(unread)?.startsWith('utf-16') ? 2 : 0);
      unread = unread.subarray(mark.length);
    }
    const width = mark.length || 1;
    let [start, at] = [0, 0];
    for (; at + width <= unread.length; at += width) {
      const unit = mark[0] === 0xfe ? unread.readUInt16BE(at) : unread.readUIntLE(at, width);
      if (unit === LINE_FEED || unit === CARRIAGE_RETURN) {
        add(unread.subarray(start, at));
        start = at + width;
        if (unit === CARRIAGE_RETURN || previous !== CARRIAGE_RETURN) yield take();
      }
      previous = unit;
    }
    add(unread.subarray(start, at));
    unread = unread.subarray(at);
  }
  add(unread);
  if (length > 0) yield take();
}
