import { FunctionExpressionType, JSONPathEnvironment, type JSONValue, type jsonpath } from 'json-p3';
import { compile } from 'xspattern';
import { getOrCreate } from '../get-or-create.ts';
import { stepCounter } from '../html/selector-kind.ts';
import { LIMITS } from '../limits.ts';
import { messageOf, Trouble } from '../trouble.ts';
import { exactNumberOf, type JsonLocation } from './json-value.ts';

/** json-p3 would use JavaScript's expressions, which can backtrack for ever. xspattern takes linear time. */
function regexFunction(language: 'xsd' | 'xpath'): jsonpath.FilterFunction {
  let last: { pattern: string; test(text: string): boolean } | undefined;
  return {
    argTypes: [FunctionExpressionType.ValueType, FunctionExpressionType.ValueType],
    returnType: FunctionExpressionType.LogicalType,
    call(text: unknown, pattern: unknown): boolean {
      if (typeof text !== 'string' || typeof pattern !== 'string') return false;
      if (last?.pattern !== pattern) last = { pattern, test: compile(pattern, { language }) };
      return last.test(text);
    },
  };
}

const environment = new JSONPathEnvironment({ maxRecursionDepth: LIMITS.nesting });
environment.functionRegister.set('match', regexFunction('xsd')).set('search', regexFunction('xpath'));

let compiled = new Map<string, jsonpath.JSONPathQuery>();

/** Where the values are that a JSONPath means. Several calls share one time limit by sharing `step`. */
export function selectByJsonPath(root: unknown, selector: string, step = stepCounter(selector)): JsonLocation[] {
  if (compiled.size > 100) compiled = new Map();
  try {
    const query = getOrCreate(compiled, selector, () => environment.compile(selector.trim()));
    return Array.from(query.lazyQuery(counted(root, step) as JSONValue), ({ location }) => location);
  } catch (cause) {
    if (cause instanceof Trouble) throw cause;
    throw new Trouble('bad-selector', `"${selector}" is not a valid JSONPath: ${messageOf(cause)}`, { cause });
  }
}

/** A view of the value that calls `step` at every read, and in which exact numbers are numbers again. */
function counted(value: unknown, step: () => void): unknown {
  step();
  if (typeof value === 'object' && value) {
    return new Proxy(value, { get: (target, key) => counted(Reflect.get(target, key), step) });
  }
  const exact = exactNumberOf(value);
  return exact === undefined ? value : Number(exact);
}
