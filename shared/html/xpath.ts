import fontoxpath, { type FunctionNameResolver } from 'fontoxpath';
import { messageOf, Trouble } from '../trouble.ts';
import type { Selected } from './select.ts';
import { stepCounter, withoutXPathPrefix } from './selector-kind.ts';
import type { PageElement, PageNode } from './tree.ts';
import { facade, NODE_TYPES, namespaceOf, type XPathNode, xpathNodeOf } from './xpath-nodes.ts';

const XPATH_1 = 'xpath-1';

/**
 * Most paths are written for XPath 1.0, where a function takes the first of several nodes. XPath 3.1 fails instead, as
 * on `contains(text(), "Price")` for any element with two pieces of text.
 */
const LENIENT_FUNCTIONS: Readonly<Record<string, [type: string, call: (...texts: string[]) => unknown]>> = {
  contains: ['xs:boolean', (text, part) => text.includes(part)],
  'starts-with': ['xs:boolean', (text, part) => text.startsWith(part)],
  'ends-with': ['xs:boolean', (text, part) => text.endsWith(part)],
  'normalize-space': ['xs:string', (text) => text.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '')],
  string: ['xs:string', (text) => text],
};

for (const [localName, [type, call]] of Object.entries(LENIENT_FUNCTIONS)) {
  fontoxpath.registerCustomXPathFunction(
    { namespaceURI: XPATH_1, localName },
    Array(call.length).fill('xs:anyAtomicType*'),
    type,
    (_context, ...values: unknown[][]) => call(...values.map(([first]) => String(first ?? ''))),
  );
}

const functionNameResolver = (({ prefix, localName }, arity) =>
  !prefix && LENIENT_FUNCTIONS[localName]?.[1].length === arity
    ? { namespaceURI: XPATH_1, localName }
    : !prefix || prefix === 'fn'
      ? { namespaceURI: 'http://www.w3.org/2005/xpath-functions', localName }
      : null) as FunctionNameResolver;

/** Ranges, inline functions and backtracking expressions work without moving through the tree, where time is checked. */
const UNSTOPPABLE =
  /(?<=[\s\d)])to(?=\s*[\d($]|\s+(?!and\b|or\b)\w)|(?<![\w-])(?:function|replace|tokenize)(?=\s*[(#])/;

/** Evaluates an XPath with `context` as its context node. Several calls share one time limit by sharing `step`. */
export function selectByXPath(context: PageNode, selector: string, step = stepCounter(selector)): Selected[] {
  const path = withoutXPathPrefix(selector);
  const [unstoppable] = UNSTOPPABLE.exec(path.replace(/"[^"]*"|'[^']*'/g, '""')) ?? [];
  if (unstoppable) {
    throw new Trouble('bad-selector', `The XPath "${selector}" uses "${unstoppable}", which is not supported.`);
  }
  try {
    const { evaluateXPath } = fontoxpath;
    const options = { namespaceResolver: namespaceOf, functionNameResolver };
    const type = evaluateXPath.ALL_RESULTS_TYPE;
    return evaluateXPath(path, xpathNodeOf(context), facade(step), null, type, options).map(selectedOf);
  } catch (cause) {
    if (cause instanceof Trouble) throw cause;
    const reason = /\b[A-Z]{4}\d{4}\b[:,]? *(.*)/.exec(messageOf(cause))?.[1] ?? messageOf(cause);
    const brief = reason.startsWith('Failed to parse') ? 'its syntax is wrong.' : reason;
    throw new Trouble('bad-selector', `The XPath "${selector}" cannot be used: ${brief}`, { cause });
  }
}

function selectedOf(result: unknown): Selected {
  if (typeof result !== 'object' || !result || !('source' in result)) return { text: String(result) };
  const { nodeType, source, name, value } = result as XPathNode;
  if (nodeType === NODE_TYPES.attribute) return { text: value, attribute: { name, owner: source as PageElement } };
  if (nodeType === NODE_TYPES.comment) return { text: value };
  const root =
    nodeType === NODE_TYPES.document && 'childNodes' in source && source.childNodes.find((each) => 'tagName' in each);
  return root || source;
}
