import { isRecord } from '../data/plain-data.js';
import { formatPath, OrreryError, show, showChoices } from '../errors.js';

/** What `requireSchema` needs of a zod 4 schema, classic or mini. This package does not import zod. */
export interface Schema<T> {
  safeParse(
    value: unknown,
    context: { reportInput: true; error: () => string; abortEarly: boolean },
  ): { success: true; data: T } | { success: false; error: { issues: readonly object[] } };
}

interface Issue {
  readonly code: string;
  readonly path: readonly PropertyKey[];
  /** Empty unless the schema has words of its own. */
  readonly message: string;
  readonly input?: unknown;
  readonly expected?: string;
  readonly origin?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly inclusive?: boolean;
  readonly exact?: boolean;
  readonly divisor?: number;
  readonly format?: string;
  readonly pattern?: string;
  readonly values?: readonly unknown[];
  readonly options?: readonly unknown[];
  readonly keys?: readonly string[];
  /** For a record's key. */
  readonly issues?: readonly Issue[];
  /** For a union: the issues of each of its forms. */
  readonly errors?: readonly (readonly Issue[])[];
}

const TYPES: Readonly<Record<string, string>> = {
  int: 'a whole number',
  number: 'a finite number',
  boolean: 'true or false',
  object: 'an object',
  record: 'an object',
  array: 'an array',
  tuple: 'an array',
};
const MAX_PATH_STEPS = 12;
const MAX_VALUES_TO_EXPLAIN = 10_000;

function isLarge(value: unknown): boolean {
  const found = [value];
  for (const each of found) {
    const items = Array.isArray(each) ? each : isRecord(each) ? Object.values(each) : [];
    for (const item of items) if (found.push(item) > MAX_VALUES_TO_EXPLAIN) return true;
  }
  return false;
}

function describeBound({ code, minimum, maximum, inclusive, exact }: Issue): string {
  if (exact) return `exactly ${minimum ?? maximum}`;
  if (code === 'too_small') return `${inclusive === false ? 'above' : 'at least'} ${minimum}`;
  return `${inclusive === false ? 'below' : 'at most'} ${maximum}`;
}

/** What the value had to be, if the issue says. */
function describeWanted(issue: Issue): string | undefined {
  const { code, expected = 'value', errors = [] } = issue;
  const choices = issue.values ?? issue.options;
  if (choices) return `${choices.length > 1 ? 'one of ' : ''}${choices.map(show).join(', ')}`;
  if (code === 'invalid_type') return TYPES[expected] ?? `a ${expected}`;
  if (code === 'too_small' || code === 'too_big') return describeBound(issue);
  if (code === 'not_multiple_of') return `a multiple of ${issue.divisor}`;
  if (code === 'invalid_format') return `of the form ${issue.pattern ?? issue.format}`;
  const forms = errors.map(([first]) => (first?.path.length === 0 ? describeWanted(first) : undefined));
  return forms.length > 0 && forms.every(Boolean) ? [...new Set(forms)].join(' or ') : undefined;
}

function describeProblem(issue: Issue): string {
  const { code, message, input, origin } = issue;
  const found = typeof input === 'object' || input === undefined ? '' : ` (it is ${show(input)})`;
  if (code === 'invalid_key' && issue.issues?.[0]) return describeProblem(issue.issues[0]);
  if (message) return `is invalid: ${message}${found}`;
  if (input === undefined) return 'is missing';
  if ((code === 'too_small' || code === 'too_big') && (origin === 'array' || origin === 'string'))
    return `must have a length of ${describeBound(issue)}, but has ${(input as string).length}`;
  const wanted = describeWanted(issue);
  if (!wanted) return `is invalid${found}`;
  // A union that goes by one field gives that field's path, with the whole object.
  const value = issue.options ? (input as Record<PropertyKey, unknown>)[issue.path.at(-1)!] : input;
  return `must be ${wanted}, but is ${show(value)}`;
}

/** The best clue among several. In a union, that is the fault of the only form that the value resembles. */
function chooseIssue(issues: readonly Issue[]): Issue {
  // A misspelt key also leaves the right one missing.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  const near = issue.errors?.filter(([first]) => first?.path.length || first?.code === 'unrecognized_keys');
  if (issue.message || near?.length !== 1) return issue;
  const inner = chooseIssue(near[0]!);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/**
 * Checks data from outside against a zod schema, and returns what the schema makes of it. The error has the path of
 * the first wrong value, starting from `name`, which may be empty. Its words do not depend on zod's locale.
 */
export function requireSchema<T>(
  operation: string,
  name: string,
  value: unknown,
  schema: Schema<T>,
  code: string = 'invalid-argument',
): T {
  const parse = (abortEarly: boolean) =>
    schema.safeParse(value, { reportInput: true, error: () => '', abortEarly });
  const result = parse(true);
  if (result.success) return result.data;
  // Seeing every mistake gives a better clue, but millions of them would fill the memory.
  const full = isLarge(value) ? result : parse(false);
  const issue = chooseIssue((full.success ? result : full).error.issues as Issue[]);
  const unknownKeys = issue.code === 'unrecognized_keys' ? issue.keys!.slice(0, 1) : [];
  const path = formatPath(name, [...issue.path, ...unknownKeys].slice(0, MAX_PATH_STEPS));
  const fields = issue.path.length === 0 && (schema as { shape?: object }).shape;
  const remedy = fields ? `. The fields are ${showChoices(Object.keys(fields))}` : '';
  const problem = unknownKeys.length > 0 ? `is not a known field${remedy}` : describeProblem(issue);
  throw new OrreryError(code, operation, `${path ? '' : 'the value '}${problem}.`, { path });
}
