import { LIMITS } from '../limits.ts';
import { Trouble } from '../trouble.ts';

export type SelectorKind = 'CSS' | 'XPath' | 'JSONPath';

export function kindOf(selector: string): SelectorKind {
  if (/^\s*\$/.test(selector)) return 'JSONPath';
  return /^\s*(?:[/(]|xpath:)/i.test(selector) ? 'XPath' : 'CSS';
}

export function withoutXPathPrefix(selector: string): string {
  return selector.trim().replace(/^xpath:/i, '');
}

/** Starts a selector's time. The result is to be called at every step, and throws once the time is up. */
export function stepCounter(selector: string, limitMs: number = LIMITS.selectorMs): () => void {
  const deadline = performance.now() + limitMs;
  let steps = 0;
  return () => {
    if (++steps % 1024 !== 0 || performance.now() < deadline) return;
    throw new Trouble('bad-selector', `The selector "${selector}" takes too long on this page. Make it simpler.`);
  };
}
