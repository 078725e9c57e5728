import type { MirrorSummary } from '../../../shared/job/mirror-job.ts';
import { CHANGE_KINDS, describeChanges, headingOf } from '../../../shared/job/site-changes.ts';
import { count } from '../../../shared/text/format.ts';
import { printLine } from './print.ts';

const SHOWN = 20;

/** Prints what an update found on the site. */
export function printChanges(changes: NonNullable<MirrorSummary['changes']>): void {
  if (!changes.report) return;
  for (const [kind, heading] of CHANGE_KINDS) {
    const pages = changes[kind];
    if (pages.length > 0) printLine(`${heading}:`);
    for (const page of pages.slice(0, SHOWN)) {
      printLine(`  ${headingOf(page)} (${page.alsoOn ? 'such as ' : ''}${page.url})`);
      if (page.summary) printLine(`    ${page.summary}`);
    }
    if (pages.length > SHOWN) printLine(`  and ${count(pages.length - SHOWN, 'more', 'more')}`);
  }
  printLine(`${describeChanges(changes)}. See ${changes.report}`);
}
