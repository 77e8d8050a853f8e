import type { Simulation } from '@orrery/runtime';
import { type ConformanceSubject, conformanceTests } from '@orrery/runtime/conformance';
import { describe, it } from 'vitest';

export function describeConformance<T extends Simulation>(
  name: string,
  subject: ConformanceSubject<T>,
): void {
  describe(`${name} keeps the Simulation contract`, () => {
    for (const test of conformanceTests(subject)) it(test.name, test.run);
  });
}
