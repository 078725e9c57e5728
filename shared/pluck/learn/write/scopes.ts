import { groupBy } from '../../../group-by.ts';
import { itemElementsOf } from '../items/field-path.ts';
import type { ItemList } from '../items/find-list.ts';
import { ancestorAt, ancestorsOrSelf, hasStartTag, type IndexedElement, type PageIndex } from '../page/page-index.ts';
import { anythingBefore, occurrences, rarestFeature, tagPattern } from './tag-pattern.ts';

const MOST_SCOPES = 5;

/**
 * Beginnings that confine a pattern to the list's container, in Perl's own idiom: each item follows either the
 * container's start tag or the item before it (`\G`), with no end of the container in between.
 */
export function scopesOf(outline: PageIndex, list: ItemList): string[] {
  const items = itemElementsOf(list);
  const [model] = items as [IndexedElement];
  const scopes = ancestorsOrSelf(model)
    .map((_, step) =>
      groupBy(items, (item) => ancestorAt(item, step)).map((group) => ({ group, box: ancestorAt(group[0], step) })),
    )
    .slice(1)
    .map((groups, index) => ({ groups, boxes: groups.map(({ box }) => box), step: index + 1 }))
    .filter(({ boxes }) => boxes.every(hasStartTag))
    .map((scope) => ({ ...scope, isHooked: rarestFeature(outline, scope.boxes) !== undefined }))
    .filter(({ isHooked, boxes }) => isHooked || !/^(?:div|span|body|html)$/.test(boxes[0]?.tag ?? ''))
    .sort((a, b) => Number(b.isHooked) - Number(a.isHooked))
    .slice(0, MOST_SCOPES);
  return scopes.map(({ groups, boxes, step }) => {
    const last = groups[0]?.group.at(-1) as IndexedElement;
    const inside = groups
      .map(({ box, group }) => outline.source.slice(box.element.contentStart, group.at(-1)?.element.end))
      .join('');
    const end = endsAfter(outline, last, step).find((pattern) => occurrences(pattern, inside) === 0);
    const tests = list.tests.filter(({ level }) => level === list.level + step);
    return `(?:${tagPattern(outline, boxes, { tests })}|\\G(?!\\A))${anythingBefore(end)}`;
  });
}

/** What could mark the end of the items, the surest first. */
function endsAfter(outline: PageIndex, last: IndexedElement, step: number): string[] {
  const containers = ancestorsOrSelf(last).slice(1);
  const closing = ({ tag, element }: IndexedElement): string[] =>
    element.end > element.contentEnd && tag !== 'div' ? [`</${tag}>`] : [];
  const following = ({ parent, index }: IndexedElement): string[] => {
    const next = parent?.children[index + 1];
    return next && hasStartTag(next) ? [tagPattern(outline, [next])] : [];
  };
  const [inner, outer] = [containers.slice(0, step).reverse(), containers.slice(step - 1)];
  const isFlat = inner[0]?.tag === 'div' && last.tag !== 'div';
  return [
    ...inner.flatMap(closing),
    ...(isFlat ? ['</div>'] : []),
    ...outer.flatMap((each) => [...closing(each), ...following(each)]),
  ];
}
