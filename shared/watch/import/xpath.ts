const NAME = String.raw`[a-zA-Z][\w-]*`;
const LITERAL = String.raw`('[^'\\]*'|"[^"\\]*")`;
const STEP = new RegExp(String.raw`(//?)(${NAME}|\*)((?:\[(?:[^\]'"]|'[^']*'|"[^"]*")+\])*)`, 'gy');
const CLASS_IDIOM = String.raw`contains\(concat\(['"] ['"], ?(?:normalize-space\(@class\)|@class), ?['"] ['"]\), ?['"] ([\w-]+) ['"]\)`;

/** The tests of a step that CSS can say too. */
const TESTS: readonly (readonly [RegExp, string])[] = [
  [new RegExp(`^@id ?= ?['"](${NAME})['"]$`), '#$1'],
  [new RegExp(`^@(${NAME})$`), '[$1]'],
  [new RegExp(`^@(${NAME}) ?= ?${LITERAL}$`), '[$1=$2]'],
  [new RegExp(String.raw`^contains\(@(${NAME}), ?${LITERAL}\)$`), '[$1*=$2]'],
  [new RegExp(String.raw`^starts-with\(@(${NAME}), ?${LITERAL}\)$`), '[$1^=$2]'],
  [new RegExp(`^${CLASS_IDIOM}$`), '[class~="$1"]'],
];

/** The CSS selector that finds the same elements. Undefined for a path that goes beyond names, attributes and places. */
export function xpathToCss(xpath: string): string | undefined {
  const path = xpath.trim().replace(/\/text\(\)$/, '');
  const steps = [...path.matchAll(STEP)];
  if (steps.length === 0 || steps.map(([step]) => step).join('') !== path) return undefined;
  let selector = '';
  for (const [, slashes, name = '', predicates = ''] of steps) {
    const tests = predicates ? predicates.slice(1, -1).split(/\]\[| and /) : [];
    const parts = tests.map((test, index) => testToCss(test.trim(), name, index === 0));
    if (parts.includes(undefined)) return undefined;
    if (selector) selector += slashes === '/' ? ' > ' : ' ';
    selector += (name === '*' ? '' : name) + parts.join('') || '*';
  }
  return selector;
}

function testToCss(test: string, name: string, isFirst: boolean): string | undefined {
  const among = name === '*' ? 'child' : 'of-type';
  // After another test, a place counts only the elements that passed it.
  if (isFirst && /^\d+$/.test(test)) return `:nth-${among}(${test})`;
  if (isFirst && test === 'last()') return `:last-${among}`;
  const found = TESTS.find(([pattern]) => pattern.test(test));
  return found && test.replace(...found);
}
