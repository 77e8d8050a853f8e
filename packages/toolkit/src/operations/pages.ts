import * as z from 'zod/mini';
import { type MemberTarget, member, whole } from '../shapes.js';
import type { Shape } from './operation.js';

/** A part of a long list. */
export interface Page extends MemberTarget {
  readonly offset?: number | undefined;
  /** Default 1,000. */
  readonly limit?: number | undefined;
}

export const pageShape = (): Shape<Page> => ({
  member: member(),
  offset: z.optional(whole(0)),
  limit: z.optional(whole(0, 100_000)),
});
export const pageOf = <T>(all: readonly T[], { offset = 0, limit = 1000 }: Page): T[] =>
  all.slice(offset, offset + limit);
