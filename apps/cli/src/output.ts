/** Prints a result as one JSON object, or as text for a person. */
export function printResult(asJson: boolean | undefined, json: object, text: () => string): void {
  console.log(asJson ? JSON.stringify(json) : text());
}

/** Two columns, the first padded to fit. */
export function formatTable(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, value]) => `${label.padEnd(width)}  ${value}`).join('\n');
}
