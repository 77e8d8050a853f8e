/** What plain data takes in V8's heap, rounded up. Its text says little: `[]` is two letters and 32 bytes. */
export function heapBytesOf(value: unknown): number {
  if (typeof value === 'string') return 24 + 2 * value.length;
  if (typeof value === 'bigint') return 24 + value.toString(16).length;
  if (typeof value !== 'object' || value === null) return 16;
  if (ArrayBuffer.isView(value)) return 192 + value.byteLength;
  let bytes = 64;
  // A list that has been pushed to has spare room for 16 items or more.
  if (Array.isArray(value)) for (const item of value) bytes += 16 + heapBytesOf(item);
  else for (const [key, item] of Object.entries(value)) bytes += 16 + key.length + heapBytesOf(item);
  return Array.isArray(value) && value.length > 0 ? bytes + 128 : bytes;
}
