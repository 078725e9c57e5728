import { decodePage } from '../html/decode.ts';
import { parseRefresh } from '../html/refresh.ts';
import { hasOtherSignature } from '../html/signatures.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { NOTICE_LENGTH } from './evidence.ts';
import { type PageSummary, summarizePage } from './page-summary.ts';
import { CHALLENGE_SOURCE, PASSWORD_FIELD } from './patterns.ts';

export function decodeIfHtml({ bytes, contentType }: Snapshot): string {
  if (contentType && !isHtmlType(contentType)) return '';
  const { text } = decodePage(bytes, contentType);
  if (hasOtherSignature(text)) return '';
  return contentType || /^\s*</.test(text) ? text : '';
}

/** Even a challenge with much text is a small file, so large pages are not searched for one. */
const MAX_CHALLENGE_LENGTH = 100_000;

interface ReplySummary {
  readonly html: string;
  readonly page: PageSummary;
  readonly hasChallengeSource: boolean;
}

/** One reply is summarised several times in a row. Caching only the latest keeps memory use low. */
let cached: { readonly snapshot: Snapshot; readonly summary: ReplySummary } | undefined;

/** Reads as little of a reply as shows that it is an ordinary page. Undefined when it is not HTML. */
export function summarizeReply(
  snapshot: Snapshot,
  header?: (name: string) => string | undefined,
): ReplySummary | undefined {
  if (cached?.snapshot !== snapshot) {
    const html = decodeIfHtml(snapshot);
    if (!html) return undefined;
    // Without a password field or a challenge's source, only a notice can be an obstacle.
    let page = summarizePage(html, PASSWORD_FIELD.test(html) ? undefined : NOTICE_LENGTH);
    const hasChallengeSource = (!page.isLong || html.length < MAX_CHALLENGE_LENGTH) && CHALLENGE_SOURCE.test(html);
    if (hasChallengeSource && page.isLong) page = summarizePage(html);
    cached = { snapshot, summary: { html, page, hasChallengeSource } };
  }
  cached.summary.page.refresh ??= parseRefresh(header?.('refresh'));
  return cached.summary;
}
