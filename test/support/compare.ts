import { compareSnapshots } from '../../shared/diff/compare.ts';
import type { Rules } from '../../shared/diff/rules.ts';

export function snapshot(text: string, contentType = 'text/html', url = 'https://shop.test/list/') {
  return { bytes: new TextEncoder().encode(text), contentType, url };
}

export function compare(before: string, after: string, rules?: Rules, contentType?: string) {
  return compareSnapshots(snapshot(before, contentType), snapshot(after, contentType), rules);
}

/** All the text that a comparison quotes. */
export function quoted({ changes }: ReturnType<typeof compare>) {
  return changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()).join('\n');
}
