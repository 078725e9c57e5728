import { html } from 'parse5';
import { loadSelection } from '../formats/convert.ts';
import { escapePrefixedNames } from '../html/prefixed-names.ts';
import { select } from '../html/select.ts';
import { kindOf, withoutXPathPrefix } from '../html/selector-kind.ts';
import { parsePage } from '../html/tree.ts';
import type { Step } from '../render/steps/step.ts';
import { parseStep } from '../render/steps/syntax.ts';
import { Trouble } from '../trouble.ts';

/** The format is not known yet, so `dc:creator` passes as a name, while `p:frist-child` is a mistake. */
function allowingXmlNames(selector: string): string {
  return escapePrefixedNames(selector, (prefix) => html.getTagID(prefix) === html.TAG_ID.UNKNOWN);
}

/** Returns the selector, or throws if it is invalid. A path is only checked for being whole, which needs no library. */
export function checkSelector(selector: string): string {
  const kind = kindOf(selector);
  if (kind === 'CSS') select(parsePage(''), allowingXmlNames(selector));
  else {
    const quoted = kind === 'XPath' ? /"[^"]*"|'[^']*'/g : /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
    const bare = withoutXPathPrefix(selector).replace(quoted, '_');
    const isPaired = ([open = '', close = '']: string): boolean => bare.split(open).length === bare.split(close).length;
    if (!bare || /["']/.test(bare) || !['[]', '()'].every(isPaired)) {
      throw new Trouble(
        'bad-selector',
        `"${selector}" is not a valid ${kind}: it is empty, or a bracket or quote is not closed.`,
      );
    }
  }
  return selector;
}

/** `parseStep`, which also throws for a selector that is invalid. */
export function parseCheckedStep(line: string): Step {
  const step = parseStep(line);
  if (step.selector && !step.selector.startsWith('text=')) checkSelector(step.selector);
  return step;
}

/** Throws for the first selector that is invalid, after loading what paths need. */
export async function checkSelectorsFully(selectors: readonly string[]): Promise<void> {
  const { inTree, inJson } = await loadSelection(selectors);
  for (const selector of selectors) {
    inTree(parsePage(''), allowingXmlNames(selector));
    inJson({}, selector);
  }
}
