import { GUESSED_REASONS } from '../crawl/visit.ts';
import { count, formatBytes } from '../text/format.ts';
import type { JobSummary, Problem } from './progress.ts';

/** How many links were skipped only because their wording suggests an action, such as "Log out". */
export function countGuessed(skipped: readonly Problem[]): number {
  return skipped.filter(({ code }) => GUESSED_REASONS.some((reason) => reason === code)).length;
}

/** One line, such as `12 files downloaded (3.4 MB), 80 unchanged, 1 failed`. */
export function describeCounts(summary: JobSummary): string {
  const { downloaded, uploaded, unchanged, deleted, bytes, failed } = summary;
  const guessed = countGuessed(summary.skipped);
  const moved = [
    downloaded && `${count(downloaded, 'file')} downloaded`,
    uploaded && `${count(uploaded, 'file')} uploaded`,
  ].filter(Boolean);
  const parts = [
    moved.length > 0 && `${moved.join(' and ')} (${formatBytes(bytes)})`,
    unchanged && `${count(unchanged, 'file')} unchanged`,
    deleted && `${count(deleted, 'file')} deleted`,
    guessed && `${count(guessed, 'link')} left out`,
    failed.length && count(failed.length, 'failed', 'failed'),
  ].filter(Boolean);
  return parts.join(', ') || 'No files copied';
}

export function describeProblem({ item, reason, from }: Problem): string {
  return `${item}: ${reason}${from ? ` (linked from ${from})` : ''}`;
}
