import * as v from 'valibot';
import { jobIdSchema as id } from '../../job/saved-job.ts';
import { MAX_RESULTS, type SearchResults } from '../../search/search.ts';
import { resultType } from '../message.ts';

const limit = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_RESULTS));

/** What can be asked of the copy that a mirror job has made. */
export const methods = {
  'copy.search': { params: v.object({ id, query: v.string(), limit }), result: resultType<SearchResults>() },
};
