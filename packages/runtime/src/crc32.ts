let table: Int32Array | undefined;

function createTable(): Int32Array {
  return Int32Array.from({ length: 256 }, (_, byte) => {
    let value = byte;
    for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
    return value;
  });
}

/** The CRC-32 of zip and PNG, which fflate does not export. */
export function crc32(bytes: Uint8Array): number {
  table ??= createTable();
  const steps = table;
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = steps[(crc ^ bytes[i]!) & 255]! ^ (crc >>> 8);
  return ~crc >>> 0;
}
