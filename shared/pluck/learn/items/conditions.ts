import { attributeOf, isElement } from '../../../html/tree.ts';
import { advertLabelOf, sponsoredLinkOf } from '../page/advert-marks.ts';
import { intersectionOf, isStableName } from '../page/features.ts';
import { ancestorAt, pathToRoot, subtreeOf, type TagNode } from '../page/page-index.ts';

/** A CSS condition, such as `:not(.advert)`, on the element `level` steps above a key node. */
export interface ItemCondition {
  readonly level: number;
  readonly css: string;
  passes(keyNode: TagNode): boolean;
}

export interface CandidateList {
  readonly keyNodes: readonly TagNode[];
  readonly examples: readonly TagNode[];
  readonly level: number;
}

type FeatureExtractor = (node: TagNode) => string[];

const byFeatures: FeatureExtractor = (node) => [
  ...node.features,
  ...node.classes.filter(isStableName).map((name) => `.${name}`),
  ...sponsoredLinkOf(node),
];
const byPosition: FeatureExtractor = ({ nth }) => [`:nth-of-type(${nth + 1})`];
const byFirstOrLast: FeatureExtractor = ({ nth, tag, parent, index }) => [
  ...(nth === 0 ? [':first-of-type'] : []),
  ...(parent?.children.findLast((sibling) => sibling.tag === tag)?.index === index ? [':last-of-type'] : []),
];
const byDescendants: FeatureExtractor = (item) =>
  subtreeOf(item)
    .slice(1)
    .flatMap((node) => [...byFeatures(node), node.tag].map((feature) => `:has(${feature})`));
const byAdvertLabel: FeatureExtractor = (item) =>
  subtreeOf(item)
    .slice(1)
    .flatMap(advertLabelOf)
    .map((label) => `:has(${label})`);
/** Emphasis tags are not parents in the page index, so this asks the DOM tree. */
const byEmphasis: FeatureExtractor = ({ element: { parentNode }, parent }) =>
  parentNode && parentNode !== parent?.element && isElement(parentNode) ? [`:is(${parentNode.tagName} > *)`] : [];
const byLinkPrefix: FeatureExtractor = ({ element }) => {
  const address = attributeOf(element, 'href') ?? '';
  return [/^(?:https?:\/\/[\w.:-]+\/|\.{0,2}\/?[a-z-]+[/?]|#)/i, /^(?:\.\.)?\//].flatMap((form) =>
    Array.from(form.exec(address) ?? [], (start) => `[href^="${start}"]`),
  );
};

/** A condition that the examples pass and `wrong` fails. Undefined when nothing tells them apart. */
export function conditionExcluding(
  wrong: TagNode,
  candidates: CandidateList,
  preferred: readonly string[],
): ItemCondition | undefined {
  const { keyNodes, examples, level } = candidates;
  const levels = [...pathToRoot(wrong).keys()];
  const inside = levels.slice(0, level + 1);
  const outside = levels.slice(level + 1);
  // The likeliest first. A wrong item in another container usually means that the whole container is wrong.
  const extractors: [FeatureExtractor, number[]][] = [
    // A class that only today's advert has may be on a story tomorrow, so its label comes first.
    [byAdvertLabel, preferred.some((css) => !css.includes(':contains')) ? [] : [level]],
    [byFeatures, levels],
    [byPosition, outside],
    [byDescendants, [level]],
    [byEmphasis, [0]],
    [byLinkPrefix, inside],
    [byFirstOrLast, [level]],
  ];
  for (const [extract, steps] of extractors) {
    const conditions = steps.flatMap((step) => {
      const of = (keyNode: TagNode): string[] => extract(ancestorAt(keyNode, step));
      const good = examples.map(of);
      const bad = of(wrong);
      const condition = (feature: string, wanted: boolean): ItemCondition => ({
        level: step,
        css: wanted ? feature : `:not(${feature})`,
        passes: (keyNode) => of(keyNode).includes(feature) === wanted,
      });
      const lacking = extract === byFirstOrLast ? [] : intersectionOf(good).filter((feature) => !bad.includes(feature));
      const extra = bad.filter((feature) => !good.flat().includes(feature));
      return [
        ...extra.map((feature) => condition(feature, false)),
        ...lacking.map((feature) => condition(feature, true)),
      ];
    });
    const kept = conditions.map((condition) =>
      preferred.includes(condition.css) ? Infinity : keyNodes.filter(condition.passes).length,
    );
    const most = Math.max(...kept);
    // A condition that would drop most of the items is a coincidence, unless it names a feature or a container.
    const isPlausible = extract === byFeatures || extract === byPosition || most >= keyNodes.length / 2;
    if (conditions.length > 0 && isPlausible) return conditions[kept.indexOf(most)];
  }
  return undefined;
}
