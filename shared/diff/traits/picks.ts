import type { NodeReader } from '../../blocks/node-reader.ts';
import { type Rules, selectorsOf } from '../rules.ts';
import { isValue, type OutlineNode, outlineOfElements } from './outline.ts';
import { PartFinder } from './part-finder.ts';
import { overlap } from './trait-scorer.ts';
import { describeTraits, type RegionPick, type Traits } from './traits.ts';

/** Earlier looks are kept, so that the part is also found in the versions from before a redesign. */
const MAX_LOOKS = 4;

/** Finds the regions of one page: a picked part by its traits, and any other selector by its plain meaning. */
export class RegionFinder {
  private readonly reader: NodeReader;
  private readonly root: object;
  private readonly rules: Rules;
  private finder: PartFinder | undefined;
  private readonly found = new Map<string, OutlineNode>();

  constructor(reader: NodeReader, root: object, rules: Rules = {}) {
    this.reader = reader;
    this.root = root;
    this.rules = rules;
  }

  private get parts(): PartFinder {
    this.finder ??= new PartFinder(outlineOfElements(this.reader, this.root));
    return this.finder;
  }

  select(selector: string): object[] {
    const looks = this.looksOf(selector);
    if (looks.length === 0) return this.reader.select(this.root, selector);
    for (const traits of looks) {
      const part =
        this.found.get(selector) ?? this.parts.find(traits, this.rules.only?.includes(selector) ? 'watch' : 'silence');
      if (!part) continue;
      this.found.set(selector, part);
      return [part.node];
    }
    return [];
  }

  /** The pick with its look on this page. Undefined when the selector does not stand for exactly one element here. */
  learn(selector: string): RegionPick | undefined {
    const [node, second] = this.select(selector);
    const part = node && !second && this.parts.outline.parts.find((each) => each.node === node);
    if (!part) return undefined;
    const latest = this.parts.traitsOf(part);
    const looks = this.looksOf(selector);
    const picked = looks.at(-1);
    // "Sold out" may stand where the price was, but the price is still what is looked for.
    if (picked && isValue(picked.shape) && latest.shape !== picked.shape) return { selector, traits: [...looks] };
    // The look at the time of picking always stays. Of the others, one for each design is enough.
    const later = looks.slice(0, -1).filter((traits) => isRedesigned(traits, latest));
    return { selector, traits: [latest, ...later.slice(0, MAX_LOOKS - 2), ...looks.slice(-1)] };
  }

  /** Whether a watched part sits in other markup than it does in `other`, another version of the page. */
  isRedesignOf(other: RegionFinder): boolean {
    return (this.rules.only ?? []).some((selector) => {
      const [part, earlier] = [this.found.get(selector), other.found.get(selector)];
      return part && earlier && isRedesigned(part, earlier);
    });
  }

  whyMissing(selector: string): string {
    const [traits] = this.looksOf(selector);
    return traits
      ? `The part that you picked (${describeTraits(traits)}) is gone, or can no longer be told from others.`
      : `The page has no region that matches "${selector}".`;
  }

  private looksOf(selector: string): readonly Traits[] {
    return this.rules.picks?.find((pick) => pick.selector === selector)?.traits ?? [];
  }
}

/** One ancestor's classes may change with the state of the part, as from `in-stock` to `sold-out`. */
function isRedesigned(one: Pick<Traits, 'tag' | 'path'>, other: Pick<Traits, 'tag' | 'path'>): boolean {
  const tagsOf = ({ tag, path }: typeof one): string => [tag, ...path.map((step) => step.split(/[.#[]/)[0])].join();
  const namesOf = ({ path }: typeof one): string[] => path.flatMap((step) => step.match(/[.#[][^.#[]+/g) ?? []);
  const [names, otherNames] = [namesOf(one), namesOf(other)];
  return tagsOf(one) !== tagsOf(other) || (names.length > 0 && overlap(names, otherNames) === 0);
}

const STEP = String.raw`(?:[#.](?:[\w-]|\\.|[^\0-~])+|\[(?:role|itemprop|data-testid)="[^"]*"\]|[a-z][\w-]*(?::nth-(?:child|of-type)\(\d+\))?)`;
const WRITTEN_BY_PICKER = new RegExp(`^${STEP}(?: (?:> )?${STEP})*$`);
/** "Main content only" wrote these, and means every element that they match. */
const LANDMARK = /^(?:main|nav|aside|article|body > (?:header|footer))$/;

/**
 * The picks among the regions. Release 0.1.0 did not record which selectors were picked and which typed, so there each
 * counts as picked that its picker could have written.
 */
export function picksOf(rules: Rules): RegionPick[] {
  const presumed = (selector: string): RegionPick[] =>
    WRITTEN_BY_PICKER.test(selector) && !LANDMARK.test(selector) ? [{ selector, traits: [] }] : [];
  return rules.picks ?? selectorsOf(rules).flatMap(presumed);
}

/** The rules with these regions. A selector that is new among them was typed, and so is no pick. */
export function withRegions(rules: Rules, regions: Pick<Rules, 'only' | 'exclude' | 'picks'>): Rules {
  const selectors = selectorsOf(regions);
  const picks = (regions.picks ?? picksOf(rules)).filter(({ selector }) => selectors.includes(selector));
  return { ...rules, ...regions, picks: selectors.length > 0 ? picks : undefined };
}
