import type { Bits } from './bits.js';

// The state tables that code a block's sequences: RFC 8878, sections 3.1.1.3.2 and 4.1.

interface State {
  readonly symbol: number;
  /** The next state is `base` plus this many bits of the stream. */
  readonly bits: number;
  readonly base: number;
}

export type Table = readonly State[];

const MAX_SYMBOLS = 53;

export const highestBit = (value: number): number => 31 - Math.clz32(value);

/** A share of -1 is a symbol so rare that it has one state, at the end. */
function buildTable(shares: readonly number[]): Table {
  const counts = shares.map(Math.abs);
  const size = counts.reduce((sum, count) => sum + count);
  const symbols = new Array<number>(size).fill(0);
  let [end, at] = [size, 0];
  for (const [symbol, share] of shares.entries()) if (share < 0) symbols[--end] = symbol;
  for (const [symbol, share] of shares.entries()) {
    for (let placed = 0; placed < share; placed++) {
      symbols[at] = symbol;
      do at = (at + (size >> 1) + (size >> 3) + 3) % size;
      while (at >= end);
    }
  }
  return symbols.map((symbol) => {
    const rank = counts[symbol]!++;
    const bits = highestBit(size) - highestBit(rank);
    return { symbol, bits, base: (rank << bits) - size };
  });
}

function readShares(input: Bits): number[] {
  const accuracy = 5 + input.read(4);
  if (accuracy > 9) throw new Error('a table is too large');
  const shares: number[] = [];
  for (let left = 1 << accuracy; left > 0; ) {
    const width = highestBit(left + 1);
    const shortValues = (2 << width) - 2 - left;
    let value = input.read(width);
    if (value >= shortValues && input.read(1)) value += (1 << width) - shortValues;
    shares.push(value - 1);
    left -= Math.abs(value - 1);
    for (let zeros = value === 1 ? 3 : 0; zeros === 3 && shares.length <= MAX_SYMBOLS; ) {
      zeros = input.read(2);
      shares.push(...new Array<number>(zeros).fill(0));
    }
    if (shares.length > MAX_SYMBOLS) throw new Error('a table has too many symbols');
  }
  input.bytes(0);
  return shares;
}

/** For literal lengths, offsets and match lengths. "r" is a rare symbol. */
const DEFAULT_SHARES = [
  '43222222222221112222222223211111rrrr',
  '111111222111111111111111rrrrr',
  '1432222221111111111111111111111111111111111111rrrrrrr',
];

/** A block's three tables, in the order of `DEFAULT_SHARES`. */
export function readTables(input: Bits, earlier: readonly Table[]): Table[] {
  const modes = input.read(8);
  return DEFAULT_SHARES.map((shares, kind) => {
    const mode = (modes >> (6 - 2 * kind)) & 3;
    if (mode === 0) return buildTable([...shares].map((share) => (share === 'r' ? -1 : Number(share))));
    if (mode === 1) return [{ symbol: input.read(8), bits: 0, base: 0 }];
    if (mode === 2) return buildTable(readShares(input));
    if (!earlier[kind]) throw new Error('a block repeats a table that it never had');
    return earlier[kind];
  });
}
