import { findMatches } from '../../../regex/matcher.ts';
import { translatePerl } from '../../../regex/perl.ts';
import type { FieldColumn } from '../items/columns.ts';
import type { ItemCondition } from '../items/conditions.ts';
import { intersectionOf, isLayout } from '../page/features.ts';
import type { IndexedElement, PageIndex } from '../page/page-index.ts';

/** Only what Perl needs escaped, since people read these. */
const quoted = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const withTag = ({ byTag }: PageIndex, [model]: readonly IndexedElement[]): readonly IndexedElement[] =>
  byTag.get(model?.tag ?? '') ?? [];

/** The trait of all these spots that the fewest others have. */
export function rarestFeature(outline: PageIndex, spots: readonly IndexedElement[]): string | undefined {
  const rivals = withTag(outline, spots);
  return intersectionOf(spots.map(({ traits }) => traits))
    .map((trait) => ({ trait, holders: rivals.filter(({ traits }) => traits.includes(trait)).length }))
    .sort((a, b) => Number(isLayout(a.trait)) - Number(isLayout(b.trait)) || a.holders - b.holders)[0]?.trait;
}

/** The quote around an attribute, if all the spots agree on one. */
function quoteOf(
  { source }: PageIndex,
  spots: readonly IndexedElement[],
  name: string,
): { equals: string; quote: string } {
  const written = new RegExp(`\\s${name}(\\s*=\\s*)(["']?)`, 'i');
  const forms = spots.flatMap(({ element }) => {
    const found = written.exec(source.slice(element.start, element.contentStart));
    return found ? [found] : [];
  });
  const quote = forms[0]?.[2] ?? '"';
  return {
    equals: forms.every((form) => form[1] === '=') ? '=' : String.raw`\s*=\s*`,
    quote: forms.every((form) => form[2] === quote) ? quote : '',
  };
}

function traitPattern(outline: PageIndex, spots: readonly IndexedElement[], trait: string): string {
  const [, sign, word = '', key = '', operator, text = ''] =
    /^(?:([.#])(.+)|\[([\w-]+)([*^]?)="(.*)"])$/.exec(trait) ?? [];
  const name = sign === '.' ? 'class' : sign ? 'id' : key;
  const { equals, quote } = quoteOf(outline, spots, name);
  const start = `${name}${equals}${quote || `["']?`}`;
  if (name !== 'class') return start + quoted(word || text) + (operator ? '' : quote || '(?![\\w-])');
  const before = `${start}[^${quote || `"'>`}]*`;
  if (!sign) return before + text;
  // `\b` alone would also find `story` in `story-list`.
  const inLonger = new RegExp(`^(?=.*-).*\\b${word}\\b`, 'i');
  const isPart = withTag(outline, spots).some(
    ({ classes }) => !classes.includes(word) && classes.some((each) => inLonger.test(each)),
  );
  return before + (isPart ? `(?<![\\w-])${word}(?![\\w-])` : `\\b${word}\\b`);
}

/** The start of the tag of all these spots, such as `<li[^>]*class="[^"]*\bstory\b`. It captures `columns`. */
export function tagPattern(
  outline: PageIndex,
  spots: readonly IndexedElement[],
  { columns = [], tests = [] }: { columns?: readonly FieldColumn[]; tests?: readonly ItemCondition[] } = {},
): string {
  const [model] = spots as [IndexedElement];
  const hook = rarestFeature(outline, spots);
  const parts = hook ? [traitPattern(outline, spots, hook)] : [];
  for (const { name, attribute = '' } of columns) {
    const { equals, quote } = quoteOf(outline, spots, attribute);
    const value = quote ? `${quote}(?<${name}>[^${quote}]*)${quote}` : `["']?(?<${name}>[^"'\\s>]*)`;
    parts.push(`\\s${attribute}${equals}${value}`);
  }
  const conditions = tests.flatMap(({ css }) => {
    const [, negated, trait] = /^(:not\()?([.#[].*?)\)?$/.exec(css) ?? [];
    return trait && trait !== hook ? `(?${negated ? '!' : '='}[^>]*${traitPattern(outline, spots, trait)})` : [];
  });
  // All but the last attribute are looked ahead for, since their order may differ from item to item.
  const attributes = parts.map((part, index) => (index + 1 < parts.length ? `(?=[^>]*${part})` : `[^>]*${part}`));
  return `<${model.tag}${hook ? '' : '\\b'}${conditions.join('')}${attributes.join('')}`;
}

export function occurrences(pattern: string, text: string): number {
  return text.includes('<') ? findMatches(translatePerl(pattern), text).length : 0;
}

/** Anything, as little as possible, but never past `end`. */
export function anythingBefore(end: string | undefined): string {
  return end ? `(?:(?!${end}).)*?` : '.*?';
}
