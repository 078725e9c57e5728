import { groupBy } from '../../../group-by.ts';
import { itemElementsOf } from '../items/field-path.ts';
import type { InducedList } from '../items/find-list.ts';
import { ancestorAt, hasStartTag, type PageIndex, pathToRoot, type TagNode } from '../page/page-index.ts';
import { anythingBefore, occurrences, rarestFeature, tagPattern } from './tag-pattern.ts';

const MAX_SCOPES = 5;

/**
 * Beginnings that confine a pattern to the list's container, in Perl's own idiom: each item follows either the
 * container's start tag or the item before it (`\G`), with no end of the container in between.
 */
export function scopesOf(page: PageIndex, list: InducedList): string[] {
  const items = itemElementsOf(list);
  const [sample] = items as [TagNode];
  const scopes = pathToRoot(sample)
    .map((_, step) =>
      groupBy(items, (item) => ancestorAt(item, step)).map((group) => ({ group, box: ancestorAt(group[0], step) })),
    )
    .slice(1)
    .map((groups, index) => ({ groups, boxes: groups.map(({ box }) => box), step: index + 1 }))
    .filter(({ boxes }) => boxes.every(hasStartTag))
    .map((scope) => ({ ...scope, hasFeature: rarestFeature(page, scope.boxes) !== undefined }))
    .filter(({ hasFeature, boxes }) => hasFeature || !/^(?:div|span|body|html)$/.test(boxes[0]?.tag ?? ''))
    .sort((a, b) => Number(b.hasFeature) - Number(a.hasFeature))
    .slice(0, MAX_SCOPES);
  return scopes.map(({ groups, boxes, step }) => {
    const last = groups[0]?.group.at(-1) as TagNode;
    const inside = groups
      .map(({ box, group }) => page.source.slice(box.element.contentStart, group.at(-1)?.element.end))
      .join('');
    const end = endsAfter(page, last, step).find((pattern) => occurrences(pattern, inside) === 0);
    const conditions = list.conditions.filter(({ level }) => level === list.level + step);
    return `(?:${tagPattern(page, boxes, { conditions })}|\\G(?!\\A))${anythingBefore(end)}`;
  });
}

/** Patterns that could mark the end of the list, the most reliable first. */
function endsAfter(page: PageIndex, last: TagNode, step: number): string[] {
  const containers = pathToRoot(last).slice(1);
  const closing = ({ tag, element }: TagNode): string[] =>
    element.end > element.contentEnd && tag !== 'div' ? [`</${tag}>`] : [];
  const following = ({ parent, index }: TagNode): string[] => {
    const next = parent?.children[index + 1];
    return next && hasStartTag(next) ? [tagPattern(page, [next])] : [];
  };
  const [inner, outer] = [containers.slice(0, step).reverse(), containers.slice(step - 1)];
  const isFlat = inner[0]?.tag === 'div' && last.tag !== 'div';
  return [
    ...inner.flatMap(closing),
    ...(isFlat ? ['</div>'] : []),
    ...outer.flatMap((each) => [...closing(each), ...following(each)]),
  ];
}
