import { type Block, type Box, NODE_BOUNDARY, type NodeSpan, plainText } from '../../blocks/block.ts';
import type { TextRange } from '../../html/splice.ts';
import { elementOf } from './span-elements.ts';

const BARE_AGE = new RegExp(
  `(?<![\\w.,:/+−-])\\d\\d?\\s?(?:[smhdwy]|min|mo|hrs?|wk|yr)(?=\\s*(?:$|[·•|${NODE_BOUNDARY}]))`,
  'g',
);
const AGE_NAME =
  /(?:^|[\s_-])(?:age|ago|timeago|timestamp|date|posted|published|created|updated|(?:post|comment|tweet|relative)[-_]*time)(?:$|[\s_-])/i;
const DURATION_NAME = /duration|length|read|remain|left|countdown|wait|eta\b/i;
const POST_CLASS = /(?:^|[\s_-])(?:post|comment|tweet|toot|reply|story|byline)(?:$|[\s_-])/i;
const NOTHING: readonly TextRange[] = [];

/**
 * Finds ages that lack their "ago", such as "9h". The same text may be a duration or a length, so the markup must say
 * that it is an age: by a name, by the full date as a tooltip, or by following the author in a post's byline.
 */
export function findBareAges(block: Block): readonly TextRange[] {
  const { raw, spans } = block;
  if (raw.length > 200 || raw.search(BARE_AGE) < 0) return NOTHING;
  return Array.from(raw.matchAll(BARE_AGE), ({ 0: text, index }) => ({
    start: index,
    end: index + text.length,
  })).filter((age) => {
    const span = spans.find(({ start, end }) => start <= age.start && age.start < end);
    const markup = span ? markupOf(span) : '';
    if (DURATION_NAME.test(markup)) return false;
    const isAlone =
      span && /^[\s·•|]*$/.test(plainText(raw.slice(span.start, age.start) + raw.slice(age.end, span.end)));
    return (
      (isAlone && (AGE_NAME.test(markup) || /\b20\d\d\b.*\d:\d\d|\d:\d\d.*\b20\d\d\b/.test(markup))) ||
      followsAuthor(block, age)
    );
  });
}

function markupOf(span: NodeSpan): string {
  const describing = elementOf(span)?.attrs.filter(({ name }) =>
    /^(?:class|title|aria-label|itemprop|data-testid)$/.test(name),
  );
  return describing?.map(({ value }) => value.replace(/(?<=[a-z])(?=[A-Z])/g, '-')).join(' ') ?? '';
}

function followsAuthor({ raw, marks, box }: Block, age: TextRange): boolean {
  const before = /^(.*?)\s*[·•]\s*$/s.exec(raw.slice(0, age.start).replaceAll(NODE_BOUNDARY, ' '))?.[1];
  if (before === undefined) return false;
  if (/(?:^|\s)(?:@|u\/)[\w.-]+$/.test(before)) return true;
  const endsLink = marks.some(({ kind, end }) => kind === 'link' && end <= age.start && end >= before.length);
  // A linked heading is a title, and the time after it is more likely the length of a film or a recipe.
  return endsLink && !/^h\d$/.test(box.tag) && isByline(box);
}

function isByline(box: Box): boolean {
  const around = [box, box.parent, box.parent?.parent, box.parent?.parent?.parent].flatMap((each) => each ?? []);
  const has = (pattern: RegExp): boolean => around.some(({ tag }) => pattern.test(tag));
  return around.some(({ className }) => POST_CLASS.test(className)) || (has(/^article$/) && has(/^(?:head|foot)er$/));
}
