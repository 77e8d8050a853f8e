// fflate leaves checksums unchecked, and a damaged stream often inflates to the right length.

export function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < bytes.length; at++) {
    low = (low + bytes[at]!) % 65_521;
    high = (high + low) % 65_521;
  }
  return high * 65_536 + low;
}
