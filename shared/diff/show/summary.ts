import { count, shorten } from '../../text/format.ts';
import type { Comparison } from '../compare.ts';
import { rankChanges } from '../rank/rank.ts';
import { describeChange } from './describe-change.ts';

const SUMMARY_LENGTH = 200;

/** The line that an alert leads with: the change that matters most, and how many others there are. */
export function summarize(comparison: Comparison): string {
  if (comparison.summary) return comparison.summary;
  const { length } = comparison.changes;
  if (length === 0) return 'No changes';
  const { lead, overhaul } = rankChanges(comparison);
  const start = overhaul ? `Page ${overhaul}. ` : '';
  const more = length > 1 ? ` (and ${count(length - 1, 'more change')})` : '';
  const room = SUMMARY_LENGTH - start.length - more.length;
  return start + shorten(describeChange(comparison, lead, room), room) + more;
}
