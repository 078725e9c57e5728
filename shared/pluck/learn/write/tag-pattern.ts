import { findMatches } from '../../../regex/matcher.ts';
import { translatePerl } from '../../../regex/perl.ts';
import type { FieldColumn } from '../items/columns.ts';
import type { ItemCondition } from '../items/conditions.ts';
import { intersectionOf, isLayout } from '../page/features.ts';
import type { PageIndex, TagNode } from '../page/page-index.ts';

/** Escapes only what Perl needs escaped, since people read these patterns. */
const escapeLiteral = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const withTag = ({ byTag }: PageIndex, [sample]: readonly TagNode[]): readonly TagNode[] =>
  byTag.get(sample?.tag ?? '') ?? [];

/** The feature that all `nodes` share and the fewest other elements have. Layout classes come last. */
export function rarestFeature(page: PageIndex, nodes: readonly TagNode[]): string | undefined {
  const choices = withTag(page, nodes);
  return intersectionOf(nodes.map(({ features }) => features))
    .map((feature) => ({ feature, carriers: choices.filter(({ features }) => features.includes(feature)).length }))
    .sort((a, b) => Number(isLayout(a.feature)) - Number(isLayout(b.feature)) || a.carriers - b.carriers)[0]?.feature;
}

/** How `nodes` write an attribute. `quote` is empty if they differ. */
function quoteOf({ source }: PageIndex, nodes: readonly TagNode[], name: string): { equals: string; quote: string } {
  const written = new RegExp(`\\s${name}(\\s*=\\s*)(["']?)`, 'i');
  const forms = nodes.flatMap(({ element }) => {
    const found = written.exec(source.slice(element.start, element.contentStart));
    return found ? [found] : [];
  });
  const quote = forms[0]?.[2] ?? '"';
  return {
    equals: forms.every((form) => form[1] === '=') ? '=' : String.raw`\s*=\s*`,
    quote: forms.every((form) => form[2] === quote) ? quote : '',
  };
}

function featurePattern(page: PageIndex, nodes: readonly TagNode[], feature: string): string {
  const [, sign, word = '', key = '', operator, text = ''] =
    /^(?:([.#])(.+)|\[([\w-]+)([*^]?)="(.*)"])$/.exec(feature) ?? [];
  const name = sign === '.' ? 'class' : sign ? 'id' : key;
  const { equals, quote } = quoteOf(page, nodes, name);
  const start = `${name}${equals}${quote || `["']?`}`;
  if (name === 'rel') return `${start}[^"'>]*${text}`;
  if (name !== 'class') return start + escapeLiteral(word || text) + (operator ? '' : quote || '(?![\\w-])');
  const before = `${start}[^${quote || `"'>`}]*`;
  if (!sign) return before + text;
  // `\b` alone would also find `story` in `story-list`.
  const inLonger = new RegExp(`^(?=.*-).*\\b${word}\\b`, 'i');
  const isPart = withTag(page, nodes).some(
    ({ classes }) => !classes.includes(word) && classes.some((each) => inLonger.test(each)),
  );
  return before + (isPart ? `(?<![\\w-])${word}(?![\\w-])` : `\\b${word}\\b`);
}

/** A pattern for the start tag of `nodes`, such as `<li[^>]*class="[^"]*\bstory\b`. It captures `columns`. */
export function tagPattern(
  page: PageIndex,
  nodes: readonly TagNode[],
  { columns = [], conditions = [] }: { columns?: readonly FieldColumn[]; conditions?: readonly ItemCondition[] } = {},
): string {
  const [sample] = nodes as [TagNode];
  const rarest = rarestFeature(page, nodes);
  const parts = rarest ? [featurePattern(page, nodes, rarest)] : [];
  for (const { name, attribute = '' } of columns) {
    const { equals, quote } = quoteOf(page, nodes, attribute);
    const value = quote ? `${quote}(?<${name}>[^${quote}]*)${quote}` : `["']?(?<${name}>[^"'\\s>]*)`;
    parts.push(`\\s${attribute}${equals}${value}`);
  }
  const lookaheads = conditions.flatMap(({ css }) => {
    const [, negated, feature] = /^(:not\()?([.#[].*?)\)?$/.exec(css) ?? [];
    return feature && feature !== rarest ? `(?${negated ? '!' : '='}[^>]*${featurePattern(page, nodes, feature)})` : [];
  });
  // All but the last attribute are looked ahead for, since their order may differ from item to item.
  const attributes = parts.map((part, index) => (index + 1 < parts.length ? `(?=[^>]*${part})` : `[^>]*${part}`));
  return `<${sample.tag}${rarest ? '' : '\\b'}${lookaheads.join('')}${attributes.join('')}`;
}

export function occurrences(pattern: string, text: string): number {
  return text.includes('<') ? findMatches(translatePerl(pattern), text).length : 0;
}

/** Anything, as little as possible, but never past `end`. */
export function anythingBefore(end: string | undefined): string {
  return end ? `(?:(?!${end}).)*?` : '.*?';
}
