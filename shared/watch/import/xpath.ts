const NAME = String.raw`[a-zA-Z][\w-]*`;
const LITERAL = String.raw`('[^'\\]*'|"[^"\\]*")`;
const STEP = new RegExp(String.raw`(//?)(${NAME}|\*)((?:\[(?:[^\]'"]|'[^']*'|"[^"]*")+\])*)`, 'gy');
const CLASS_IDIOM = String.raw`contains\(concat\(['"] ['"], ?(?:normalize-space\(@class\)|@class), ?['"] ['"]\), ?['"] ([\w-]+) ['"]\)`;

/** The XPath predicates that have a CSS equivalent. */
const TESTS: readonly (readonly [RegExp, string])[] = [
  [new RegExp(`^@id ?= ?['"](${NAME})['"]$`), '#$1'],
  [new RegExp(`^@(${NAME})$`), '[$1]'],
  [new RegExp(`^@(${NAME}) ?= ?${LITERAL}$`), '[$1=$2]'],
  [new RegExp(String.raw`^contains\(@(${NAME}), ?${LITERAL}\)$`), '[$1*=$2]'],
  [new RegExp(String.raw`^starts-with\(@(${NAME}), ?${LITERAL}\)$`), '[$1^=$2]'],
  [new RegExp(`^${CLASS_IDIOM}$`), '[class~="$1"]'],
];

/**
 * The CSS selector that finds the same elements. Undefined if the path uses more than names, attributes and positions.
 */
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
  // In `li[@id][2]`, the position counts only the elements with an id, which CSS cannot express.
  if (isFirst && /^\d+$/.test(test)) return `:nth-${among}(${test})`;
  if (isFirst && test === 'last()') return `:last-${among}`;
  const found = TESTS.find(([pattern]) => pattern.test(test));
  return found && test.replace(...found);
}
