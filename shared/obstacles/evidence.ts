import type { PageSummary } from './page-summary.ts';

/** What the rules for login walls, challenges and error pages look at. */
export interface ObstacleEvidence {
  readonly page: PageSummary;
  readonly html: string;
  readonly url: string;
  readonly requestedUrl: string;
  /** The last good copy's HTML, empty for another type, and its summary. Few replies need them, so they are lazy. */
  readonly previousHtml?: () => string;
  previousSummary(): PageSummary | undefined;
}

/** The most prose that a notice has, and that a form's caption has. */
export const NOTICE_LENGTH = 500;
export const CAPTION_LENGTH = 60;

export function isNotice({ isLong, prose }: PageSummary): boolean {
  return !isLong && prose.length < NOTICE_LENGTH;
}

/** A sentence or two, and no list of links. */
export function hasLittleContent({ prose, linkLength }: PageSummary): boolean {
  return prose.length < 2 * CAPTION_LENGTH && linkLength < NOTICE_LENGTH;
}

export function hasTextMatching(page: PageSummary | undefined, words: RegExp): boolean {
  return (
    !!page && (page.paragraphs.some((text) => words.test(text)) || page.headings.some(({ text }) => words.test(text)))
  );
}

/** Two thirds of the last good copy's words are gone. Unlike `lossBetween`, it is not met by one changed short line. */
export function hasLostProse({ page, previousSummary }: ObstacleEvidence): boolean {
  const earlier = previousSummary();
  if (!earlier) return false;
  if (earlier.isLong) return isNotice(page);
  const words = (earlier.prose || earlier.text).slice(0, 10 * NOTICE_LENGTH).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => page.text.includes(word)).length < words.length / 3;
}
