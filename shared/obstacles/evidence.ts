import type { PageSummary } from './page-summary.ts';

/** A reply that may not be the page. */
export interface ObstacleEvidence {
  readonly page: PageSummary;
  readonly html: string;
  readonly url: string;
  readonly requestedUrl: string;
  /** The last good copy, which few replies need: its HTML, which is empty for another type, and its survey. */
  readonly earlier?: () => string;
  before(): PageSummary | undefined;
}

/** How much prose a page may have and still be no more than a notice, or a bare form. */
export const NOTICE_LENGTH = 500;
export const CAPTION_LENGTH = 60;

export function isNotice({ isLong, prose }: PageSummary): boolean {
  return !isLong && prose.length < NOTICE_LENGTH;
}

/** A sentence or two, and no list of links. */
export function isBare({ prose, linkLength }: PageSummary): boolean {
  return prose.length < 2 * CAPTION_LENGTH && linkLength < NOTICE_LENGTH;
}

export function hasTextMatching(survey: PageSummary | undefined, words: RegExp): boolean {
  return (
    !!survey &&
    (survey.paragraphs.some((text) => words.test(text)) || survey.headings.some(({ text }) => words.test(text)))
  );
}

export function hasLostContent({ page, before }: ObstacleEvidence): boolean {
  const earlier = before();
  if (!earlier) return false;
  if (earlier.isLong) return isNotice(page);
  const words = (earlier.prose || earlier.text).slice(0, 10 * NOTICE_LENGTH).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => page.text.includes(word)).length < words.length / 3;
}
