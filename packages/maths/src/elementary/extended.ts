// Error-free building blocks. A value is carried as a rounded head plus the tail that rounding dropped.

/** What rounding dropped from `sum = a + b`. */
export function sumError(a: number, b: number, sum: number): number {
  const bPart = sum - a;
  return a - (sum - bPart) + (b - bPart);
}

const SPLITTER = 2 ** 27 + 1;

/** What rounding dropped from `product = a * b`. Both factors must be below 2^996. */
export function productError(a: number, b: number, product: number): number {
  const aHead = SPLITTER * a - (SPLITTER * a - a);
  const bHead = SPLITTER * b - (SPLITTER * b - b);
  const aTail = a - aHead;
  const bTail = b - bHead;
  return aHead * bHead - product + aHead * bTail + aTail * bHead + aTail * bTail;
}

/** Evaluates a polynomial whose coefficients run from the constant term upward. */
export function polynomial(coefficients: readonly number[], x: number): number {
  let sum = 0;
  for (let i = coefficients.length - 1; i >= 0; i--) sum = sum * x + coefficients[i]!;
  return sum;
}

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** 2^exponent, for a whole exponent from -1022 to 1023. */
export function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** floor(log2 |x|) for a normal number. */
export function exponentOf(x: number): number {
  bits.setFloat64(0, x);
  return ((bits.getUint32(0) >>> 20) & 0x7ff) - 1023;
}
