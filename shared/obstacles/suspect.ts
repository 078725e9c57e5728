import type { Survey } from './survey.ts';

/** A reply that may not be the page. */
export interface Suspect {
  readonly page: Survey;
  readonly html: string;
  readonly url: string;
  readonly requestedUrl: string;
  /** The last good copy, which few replies need: its HTML, which is empty for another type, and its survey. */
  readonly earlier?: () => string;
  before(): Survey | undefined;
}

/** How much prose a page may have and still be no more than a notice, or a bare form. */
export const NOTICE = 500;
export const CAPTION = 60;

export function isNotice({ isLong, prose }: Survey): boolean {
  return !isLong && prose.length < NOTICE;
}

/** A sentence or two, and no list of links. */
export function isBare({ prose, linkLength }: Survey): boolean {
  return prose.length < 2 * CAPTION && linkLength < NOTICE;
}

export function says(survey: Survey | undefined, words: RegExp): boolean {
  return (
    !!survey &&
    (survey.paragraphs.some((text) => words.test(text)) || survey.headings.some(({ text }) => words.test(text)))
  );
}

export function hasLostContent({ page, before }: Suspect): boolean {
  const earlier = before();
  if (!earlier) return false;
  if (earlier.isLong) return isNotice(page);
  const words = (earlier.prose || earlier.text).slice(0, 10 * NOTICE).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => page.text.includes(word)).length < words.length / 3;
}
