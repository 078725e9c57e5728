import { compareConverted } from '../../shared/diff/compare.ts';
import type { Rules } from '../../shared/diff/rules.ts';

const PAGE_URL = 'https://shop.test/list/';

export function snapshot(text: string, contentType = 'text/html', url = PAGE_URL) {
  return { bytes: new TextEncoder().encode(text), contentType, url };
}

export function compare(before: string, after: string, rules?: Rules) {
  return compareConverted({ html: before, url: PAGE_URL }, { html: after, url: PAGE_URL }, rules);
}

/** All the text that a comparison quotes. */
export function quoted({ changes }: ReturnType<typeof compare>) {
  return changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()).join('\n');
}
