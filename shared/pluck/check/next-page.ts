import { scanTokens } from '../../html/scan.ts';
import { attributeKeyword, attributeValue, type Tag } from '../../html/tag.ts';
import { withoutFragment } from '../../net/address.ts';
import { isNextLabel } from '../../text/next-label.ts';
import { baseOf, fieldText } from '../values.ts';

const NEXT_CLASS = /(?:^|[\s_-])next(?:$|[\s_-])/i;
const NEXT_ARROW = /^[›→>»]$/;
const LABEL_LENGTH = 2000;

/** How surely a link leads to the list's next page, from 3 down to 0. */
function certainty(tag: Tag, label: string): number {
  if (attributeKeyword(tag, 'rel').split(/\s+/).includes('next')) return 3;
  if (tag.name !== 'a') return 0;
  if ([label, attributeValue(tag, 'aria-label'), attributeValue(tag, 'title')].some((text) => isNextLabel(text ?? '')))
    return 2;
  // With longer words it is the next story, and not the next page.
  return Number(NEXT_ARROW.test(label) || (label.length < 20 && NEXT_CLASS.test(attributeKeyword(tag, 'class'))));
}

/** The address of a list's next page. It is on the same site, since the target's login goes with the request. */
export function nextPageOf(source: string, url: string): string | undefined {
  const base = baseOf(source, url);
  let best = { address: '', certainty: 0 };
  scanTokens(source, {
    onStartTag(tag): void {
      const href = /^(?:a|(?:atom:)?link)$/.test(tag.name) && best.certainty < 3 && attributeValue(tag, 'href');
      if (!href) return;
      const [content = ''] = source.slice(tag.end, tag.end + LABEL_LENGTH).split(/<\/a\b/i, 1);
      const found = certainty(tag, tag.name === 'a' ? fieldText(content) : '');
      const next = found > best.certainty ? URL.parse(href, base) : null;
      const address = next?.origin === new URL(url).origin ? withoutFragment(next.href) : undefined;
      if (address && address !== withoutFragment(url)) best = { address, certainty: found };
    },
  });
  return best.address || undefined;
}
