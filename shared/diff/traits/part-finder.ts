import { groupsByKey } from '../../group-by.ts';
import { isValue, type Outline, type OutlineNode, shapeOf, textIn } from './outline.ts';
import { overlap, TraitScorer } from './trait-scorer.ts';
import type { Traits } from './traits.ts';

/** Of two separate parts whose scores are closer than this, neither is surely the one. */
const CLEAR_LEAD = 0.1;
const SAME_WORDING = 0.6;
/** One of label, heading and next neighbour agrees. */
const SOME_CONTEXT = 0.2;
/** A shorter text, such as "Sold out", may stand anywhere. */
const DISTINCTIVE_LENGTH = 30;

interface Candidate {
  readonly part: OutlineNode;
  readonly score: number;
  /** It has the remembered markup and position, and no part with that markup came or went. */
  readonly isInPlace: boolean;
}

function markupOf({ tag, names, path }: Pick<Traits, 'tag' | 'names' | 'path'>): string {
  return `${path.join('<')} ${tag}${names.join('')}`;
}

/**
 * What a part is looked for. Silencing the wrong one would go unnoticed, so that takes more: its own markup or its own
 * words, or with `silence-wording` its words in any case.
 */
export type MatchPurpose = 'watch' | 'silence' | 'silence-wording';

/** Describes a part of a page by its traits, and finds the part that has them in another version of the page. */
export class PartFinder {
  readonly outline: Outline;
  private readonly agreement: TraitScorer;
  private readonly byMarkup: Map<unknown, OutlineNode[]>;

  constructor(outline: Outline) {
    this.outline = outline;
    this.agreement = new TraitScorer(outline);
    this.byMarkup = groupsByKey(outline.parts, markupOf);
  }

  traitsOf(part: OutlineNode): Traits {
    const { agreement, outline } = this;
    const { tag, names, path, column, start, end } = part;
    const text = textIn(outline, part);
    const alike = this.byMarkup.get(markupOf(part)) ?? [];
    const traits: Traits = {
      text,
      shape: shapeOf(text),
      label: agreement.labelOf(part),
      heading: agreement.headingOf(part),
      column,
      before: outline.texts.slice(Math.max(0, start - 2), start).reverse(),
      after: outline.texts.slice(end, end + 2),
      tag,
      names,
      path,
      index: alike.indexOf(part),
      count: alike.length,
    };
    // An entry with a price is an article on sale, which is wanted wherever it stands.
    if (part.leadsList && traits.index === 0 && !/\p{Sc}/u.test(text)) traits.leadsList = true;
    for (const other of alike) {
      if (other === part || shapeOf(textIn(outline, other)) !== traits.shape) continue;
      traits.rival = {
        context: Math.max(traits.rival?.context ?? 0, agreement.context(traits, other)),
        wording: Math.max(traits.rival?.wording ?? 0, agreement.wording(traits, other)),
      };
    }
    return traits;
  }

  /** Undefined when no part agrees well enough, or when several do. */
  find(traits: Traits, purpose: MatchPurpose): OutlineNode | undefined {
    const alike = this.byMarkup.get(markupOf(traits)) ?? [];
    const [first] = alike;
    if (purpose === 'watch' && traits.leadsList && first?.leadsList && this.hasSameLabels(traits, first)) return first;
    const id = traits.names.find((name) => name.startsWith('#'));
    const [named, namesake] = id ? this.outline.parts.filter(({ names }) => names[0] === id) : [];
    // An id with a number, such as `row-2`, may only count positions.
    if (named && !namesake && !/\d/.test(id ?? '')) return named;

    const sameMarkup = new Set(alike);
    const sameShape = alike.filter((part) => shapeOf(textIn(this.outline, part)) === traits.shape);
    const inPlace = alike.length === traits.count ? alike[traits.index] : undefined;
    const sole = !traits.rival && sameShape.length === 1 ? sameShape[0] : undefined;
    const candidates = this.outline.parts.flatMap((part): Candidate[] => {
      if (purpose !== 'watch' && !this.maySilence(traits, part, purpose)) return [];
      const markup = { isSame: sameMarkup.has(part), isInPlace: part === inPlace, isSole: part === sole };
      const score = this.scoreOf(traits, part, markup);
      return score === undefined ? [] : [{ part, score, isInPlace: markup.isInPlace }];
    });
    const [best, ...others] = candidates.sort((a, b) => b.score - a.score);
    if (!best) return undefined;
    const tied = others.filter(({ part, score }) => best.score - score < CLEAR_LEAD && !isNested(part, best.part));
    return tied.length === 0 ? best.part : [best, ...tied].find(({ isInPlace }) => isInPlace)?.part;
  }

  private maySilence(traits: Traits, part: OutlineNode, purpose: MatchPurpose): boolean {
    if (this.agreement.wording(traits, part) >= SAME_WORDING) return true;
    if (purpose === 'silence-wording') return false;
    if (traits.names.length > 0) return overlap(traits.names, part.names) >= 0.5;
    return part.tag === traits.tag && part.names.length === 0 && shapeOf(textIn(this.outline, part)) === traits.shape;
  }

  private hasSameLabels({ label, heading, column }: Traits, part: OutlineNode): boolean {
    return (
      label === this.agreement.labelOf(part) && heading === this.agreement.headingOf(part) && column === part.column
    );
  }

  /** Undefined when too few traits agree. */
  private scoreOf(
    traits: Traits,
    part: OutlineNode,
    { isSame, isInPlace, isSole }: Record<'isSame' | 'isInPlace' | 'isSole', boolean>,
  ): number | undefined {
    const { rival, shape, names, count } = traits;
    const text = textIn(this.outline, part);
    const wording = this.agreement.wording(traits, part);
    // When a part goes, its neighbour takes over its place.
    if (wording < SAME_WORDING && (traits.after.includes(text) || traits.before.includes(text))) return undefined;
    const context = this.agreement.context(traits, part);
    const hasShape = shapeOf(text) === shape;
    const hasWords = /\p{L}{2}/u.test(traits.text) && wording >= SAME_WORDING;
    const isOtherArticle = shape === 'price' && traits.heading !== this.agreement.headingOf(part);
    const hasOwnMarkup = isSole || (count === 1 && names.length > 0);
    // A part that had lookalikes must have kept most of what told it from them.
    const reasons = rival
      ? [
          context > (1 + rival.context) / 2 && (isSame || hasShape),
          hasWords && wording > (1 + rival.wording) / 2,
          hasWords && text === traits.text && context > rival.context,
          isInPlace && this.hasSameLabels(traits, part),
        ]
      : [
          isInPlace && hasOwnMarkup && !isOtherArticle,
          context >= SOME_CONTEXT &&
            (hasWords || (isInPlace && count === 1) || (isSole && (isInPlace || isValue(shape)))),
          hasWords && traits.text.length > DISTINCTIVE_LENGTH,
          // The less the part itself is like the remembered one, the more of its surroundings must be.
          context >= (hasShape && isValue(shape) ? 0.5 : hasShape || isSame ? 0.7 : 0.9),
        ];
    if (!reasons.includes(true)) return undefined;
    const markup = Number(part.tag === traits.tag) + 2 * overlap(names, part.names) + overlap(traits.path, part.path);
    const shapeScore = hasShape ? (isValue(shape) ? 0.4 : 0.1) : 0;
    return context + shapeScore + 0.5 * wording + 0.08 * markup + (isSame ? 0.05 : 0);
  }
}

function isNested(one: OutlineNode, other: OutlineNode): boolean {
  const holds = (outer: OutlineNode, inner: OutlineNode): boolean =>
    outer.start <= inner.start && inner.end <= outer.end && inner.start < inner.end;
  return holds(one, other) || holds(other, one);
}
