import {
  CHANGE_KINDS,
  describeChanges,
  headingOf,
  type PageChange,
  type SiteChanges,
} from '../../../shared/job/site-changes.ts';
import { escapeHtml } from '../../../shared/text/escape.ts';
import { ownPage } from '../copy/own-page.ts';
import { addressBetween } from '../translate/link-translator.ts';
import { reportPageOf } from './reports.ts';

/** The list of one update's changes, as a page that opens from disk. */
export function reportPage(changes: SiteChanges, site: string): string {
  function itemOf(change: PageChange): string {
    const { url, path, highlighted = path, summary = '', alsoOn } = change;
    const heading = escapeHtml(headingOf(change));
    const address = highlighted && escapeHtml(addressBetween(reportPageOf(changes.at), highlighted));
    const places = [url, ...(alsoOn ?? [])].map((each) => `<small>${escapeHtml(each)}</small>`).join('');
    const link = address ? `<a href="${address}">${heading}</a>` : heading;
    return alsoOn
      ? `<li>${link}<br>${escapeHtml(summary)}<details><summary>Which pages</summary>${places}</details>\n`
      : `<li>${link}${places}${escapeHtml(summary)}\n`;
  }
  const sections = CHANGE_KINDS.filter(([kind]) => changes[kind].length > 0).map(
    ([kind, title]) => `<h2>${title}</h2>\n<ul>\n${changes[kind].map(itemOf).join('')}</ul>\n`,
  );
  const time = new Date(changes.at).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' });
  return ownPage(`What changed on ${site}`, `<p>${time}: ${describeChanges(changes)}.</p>\n${sections.join('')}`);
}
