/** To four figures, with a true minus sign and no exponent within everyday sizes. */
export function formatNumber(value: number, figures: number = 4): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(2).replace('-', '−');
  const options =
    size >= 10 ** figures ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: figures };
  return (value + 0).toLocaleString('en-GB', options).replace('-', '−');
}

export const formatMilliseconds = (value: number | undefined): string =>
  value === undefined ? '–' : `${value.toFixed(value < 10 ? 2 : 1)} ms`;

export function formatVector({ x, y, z }: { x: number; y: number; z?: number | undefined }): string {
  const parts = z === undefined ? [x, y] : [x, y, z];
  return parts.map((part) => String(Number(part.toFixed(2)) + 0).replace('-', '−')).join(', ');
}

export const formatCount = (count: number, noun: string, plural: string = `${noun}s`): string =>
  `${count.toLocaleString('en-GB')} ${count === 1 ? noun : plural}`;
