import { decodePage } from '../html/decode.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { NOTICE_LENGTH } from './evidence.ts';
import { type PageSummary, parseRefresh, summarizePage } from './page-summary.ts';
import { CHALLENGE_SOURCE, PASSWORD_FIELD } from './patterns.ts';

export function decodeIfHtml({ bytes, contentType }: Snapshot): string {
  if (contentType && !isHtmlType(contentType)) return '';
  const { text } = decodePage(bytes, contentType);
  return contentType || /^\s*</.test(text) ? text : '';
}

/** A challenge with more prose than a notice is still a small file, which spares large pages the search. */
const WORDY_CHALLENGE = 100_000;

interface Top {
  readonly html: string;
  readonly page: PageSummary;
  readonly hasChallengeSource: boolean;
}

/** Several questions are asked of one reply in a row. Only the last is remembered, so no pile of pages is kept. */
let last: { readonly snapshot: Snapshot; readonly top: Top } | undefined;

/** Reads as little of a reply as shows that it is an ordinary page. Undefined when it is not HTML. */
export function summarizeReply(snapshot: Snapshot, header?: (name: string) => string | undefined): Top | undefined {
  if (last?.snapshot !== snapshot) {
    const html = decodeIfHtml(snapshot);
    if (!html) return undefined;
    // Without a password field or a challenge's source, only a notice can be an obstacle.
    let page = summarizePage(html, PASSWORD_FIELD.test(html) ? undefined : NOTICE_LENGTH);
    const hasChallengeSource = (!page.isLong || html.length < WORDY_CHALLENGE) && CHALLENGE_SOURCE.test(html);
    if (hasChallengeSource && page.isLong) page = summarizePage(html);
    last = { snapshot, top: { html, page, hasChallengeSource } };
  }
  last.top.page.refresh ??= parseRefresh(header?.('refresh'));
  return last.top;
}
