import * as v from 'valibot';
import { jobIdSchema as id } from '../../job/saved-job.ts';
import type { SiteChanges } from '../../job/site-changes.ts';
import { MAX_RESULTS, type SearchResults } from '../../search/search.ts';
import { resultType } from '../message.ts';

const limit = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_RESULTS));

/** What can be asked of the copy that a mirror job has made. */
export const methods = {
  'copy.search': { params: v.object({ id, query: v.string(), limit }), result: resultType<SearchResults>() },
  /** The report made `at` that time, or else the newest, with the times of all. */
  'copy.changes': {
    params: v.object({ id, at: v.optional(v.number()) }),
    result: resultType<{ times: number[]; changes?: SiteChanges }>(),
  },
  /** Turns the telling of changes on or off. `add` is a recipient as typed, and `remove` the number of one. */
  'copy.watch': {
    params: v.object({ id, isOn: v.boolean(), add: v.optional(v.string()), remove: v.optional(v.number()) }),
    result: resultType(),
  },
  'copy.test-recipient': { params: v.object({ id, recipient: v.number() }), result: resultType() },
  /** Tries again to send the messages that wait. */
  'copy.send-outbox': { params: v.object({ id }), result: resultType() },
  /** The text of a notification that no browser has shown yet. Only one caller gets it. */
  'copy.take-notification': { params: v.object({ id }), result: resultType<string | undefined>() },
};
