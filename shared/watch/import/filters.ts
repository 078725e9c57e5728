import { selectByJsonPath } from '../../formats/json-path.ts';
import { kindOf } from '../../html/selector-kind.ts';
import { parsePage } from '../../html/tree.ts';
import { selectByXPath } from '../../html/xpath.ts';
import { checkSelector } from '../selector.ts';

/** A jq filter that only goes down by names and positions, such as `.items[].price`. */
const JQ_PATH = /^(?=\.)(?:\.[a-z_]\w*|\.?\[(?:-?\d*|"[^"\\]*")\])+$/i;

/** Another program's filter as a selector: CSS, XPath, `json:` or `jq:`. Undefined if Sitewake cannot evaluate it. */
export function selectorOf(filter: string): string | undefined {
  const [, language, expression = ''] = /^(?:(xpath1?|json|jq(?:raw)?):)?\s*(.*)$/s.exec(filter) ?? [];
  if (language?.startsWith('jq') && !JQ_PATH.test(expression)) return undefined;
  const selector = inOurSpelling(language, expression);
  try {
    const kind = kindOf(selector);
    if (kind === 'JSONPath') selectByJsonPath({}, selector);
    if (kind === 'XPath') selectByXPath(parsePage(''), selector);
    return selector && checkSelector(selector);
  } catch {
    return undefined;
  }
}

function inOurSpelling(language: string | undefined, expression: string): string {
  if (!language) return expression;
  if (language.startsWith('xpath')) return kindOf(expression) === 'XPath' ? expression : `xpath:${expression}`;
  if (language !== 'json') return `$${expression.replace(/"[^"]*"|\.(?=\[)|(?<=\[)(?=\])/g, jqPart)}`;
  // changedetection.io lets a path leave out its `$`.
  return expression.replace(/^(?=[.[])/, '$$').replace(/^(?!\$)/, '$$.');
}

/** jq's `.[0]` is `[0]`, and its `[]` is `[*]`. Quoted names stay. */
function jqPart(part: string): string {
  return part === '.' ? '' : part || '*';
}
