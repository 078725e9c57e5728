import { attributeOf, isElement } from '../../../html/tree.ts';
import { intersectionOf, isStableName } from '../page/features.ts';
import { ancestorAt, ancestorsOrSelf, type IndexedElement, subtreeOf } from '../page/page-index.ts';

/** A condition on the element `level` steps above an anchor. */
export interface ItemCondition {
  readonly level: number;
  readonly css: string;
  passes(anchor: IndexedElement): boolean;
}

export interface CandidateList {
  readonly anchors: readonly IndexedElement[];
  readonly examples: readonly IndexedElement[];
  readonly level: number;
}

type Describe = (spot: IndexedElement) => string[];

const marks: Describe = ({ classes, traits }) => [...traits, ...classes.filter(isStableName).map((name) => `.${name}`)];
const place: Describe = ({ nth }) => [`:nth-of-type(${nth + 1})`];
const ends: Describe = ({ nth, tag, parent, index }) => [
  ...(nth === 0 ? [':first-of-type'] : []),
  ...(parent?.children.findLast((sibling) => sibling.tag === tag)?.index === index ? [':last-of-type'] : []),
];
const contents: Describe = (item) =>
  subtreeOf(item)
    .slice(1)
    .flatMap((spot) => [...marks(spot), spot.tag].map((mark) => `:has(${mark})`));
/** Bold and small print, which the outline otherwise looks through. */
const emphasis: Describe = ({ element: { parentNode }, parent }) =>
  parentNode && parentNode !== parent?.element && isElement(parentNode) ? [`:is(${parentNode.tagName} > *)`] : [];
const folder: Describe = ({ element }) => {
  const address = attributeOf(element, 'href') ?? '';
  return [/^(?:https?:\/\/[\w.:-]+\/|\.{0,2}\/?[a-z-]+[/?]|#)/i, /^(?:\.\.)?\//].flatMap((form) =>
    Array.from(form.exec(address) ?? [], (start) => `[href^="${start}"]`),
  );
};

/** The likeliest reason why `wrong` is no item while the examples are. Undefined when it looks just like them. */
export function conditionExcluding(
  wrong: IndexedElement,
  guess: CandidateList,
  preferred: readonly string[],
): ItemCondition | undefined {
  const { anchors, examples, level } = guess;
  const levels = [...ancestorsOrSelf(wrong).keys()];
  const inside = levels.slice(0, level + 1);
  const outside = levels.slice(level + 1);
  // The likeliest first: a wrong item in another container says that the container is wrong.
  const reasons: [Describe, number[]][] = [
    [marks, levels],
    [place, outside],
    [contents, [level]],
    [emphasis, [0]],
    [folder, inside],
    [ends, [level]],
  ];
  for (const [describe, steps] of reasons) {
    const tests = steps.flatMap((step) => {
      const of = (anchor: IndexedElement): string[] => describe(ancestorAt(anchor, step));
      const good = examples.map(of);
      const bad = of(wrong);
      const test = (mark: string, wanted: boolean): ItemCondition => ({
        level: step,
        css: wanted ? mark : `:not(${mark})`,
        passes: (anchor) => of(anchor).includes(mark) === wanted,
      });
      const lacking = describe === ends ? [] : intersectionOf(good).filter((mark) => !bad.includes(mark));
      const extra = bad.filter((mark) => !good.flat().includes(mark));
      return [...extra.map((mark) => test(mark, false)), ...lacking.map((mark) => test(mark, true))];
    });
    const kept = tests.map((test) => (preferred.includes(test.css) ? Infinity : anchors.filter(test.passes).length));
    const most = Math.max(...kept);
    // Where the items share a container, a reason that would throw out most of them is a coincidence.
    const isPlausible = describe === marks || describe === place || most >= anchors.length / 2;
    if (tests.length > 0 && isPlausible) return tests[kept.indexOf(most)];
  }
  return undefined;
}
