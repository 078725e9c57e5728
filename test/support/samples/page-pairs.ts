import type { Rules } from '../../../shared/diff/rules.ts';
import { compare, quoted } from '../compare.ts';

/** Two pages from one text: `«old¦new»` marks where they differ, and `⟨one¦other⟩` two parts that change places. */
function both(text: string) {
  return [
    text.replace(/«(.*?)¦(.*?)»/gs, '$1').replace(/⟨(.*?)¦(.*?)⟩/gs, '$1$2'),
    text.replace(/«(.*?)¦(.*?)»/gs, '$2').replace(/⟨(.*?)¦(.*?)⟩/gs, '$2$1'),
  ];
}

/**
 * Each pair starts with a line `same: NAME` or `changed: NAME`. After the name may come `| +TEXT` that must be quoted,
 * `| -TEXT` that must not, and `| only CSS`.
 */
export function readPairs(file: string) {
  return file
    .split(/^(?=(?:same|changed): )/m)
    .filter((pair) => /^(?:same|changed): /.test(pair))
    .map((pair) => {
      const [head, ...lines] = pair.split('\n');
      const [name, ...demands] = head.split(' | ');
      const given = (sign: string) =>
        demands.filter((each) => each.startsWith(sign)).map((each) => each.slice(sign.length));
      const rules: Rules = { only: given('only ') };
      return { name, pages: both(lines.join('\n')), rules, reports: given('+'), spares: given('-') };
    });
}

/** What is wrong with the comparison of a pair, forwards or backwards. */
export function faultsOf({ name, pages, rules, reports, spares }: ReturnType<typeof readPairs>[number]) {
  return [pages, pages.toReversed()].flatMap(([before, after]) => {
    const comparison = compare(before, after, rules);
    const told = quoted(comparison);
    if (before === after) return 'the pages are identical';
    if (comparison.changed !== name.startsWith('changed')) return told ? `false alarm: ${told}` : 'missed';
    const isRight = reports.every((text) => told.includes(text)) && !spares.some((text) => told.includes(text));
    return isRight ? [] : `wrong place: ${told}`;
  });
}
