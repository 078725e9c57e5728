/** A rule of a page's own `<style>`, for one selector of its list. */
export interface StyleRule {
  readonly selector: string;
  readonly declarations: string;
  /** It applies only under a media or container query, or in a nested state such as `&:hover`. */
  readonly conditional: boolean;
}

// Pages inline hundreds of kilobytes of CSS, of which few rules matter here. Only the braces are scanned, since
// tokenising all of it takes longer than parsing the page.
const COMMENT = /\/\*.*?(?:\*\/|$)/gs;
const BRACE_OR_STRING = /[{}]|\\.|"[^"\n]*"|'[^'\n]*'/g;
const SHOWS_OR_HIDES = /(?:display|visibility)\s*:|height\s*:\s*0(?![.\d])/i;
const ALWAYS_APPLIES = /^@(?:layer|media\s+(?:all|screen)\s*$)/i;
const NEVER_APPLIES = /^@(?:media\s+(?:only\s+)?print\s*$|[\w-]*keyframes)/i;
/** A selector of a list. Commas inside brackets, as in `:is(a, b)`, do not end it. */
const SELECTOR = /(?:\\.|\([^()]*\)|\[[^[\]]*\]|[^,])+/g;

interface Context {
  readonly selectors: string | undefined;
  readonly conditional: boolean;
  readonly skipped: boolean;
}

/** The rules whose declarations match `wanted`, by default those that show or hide. */
export function styleRulesOf(sheet: string, wanted: RegExp = SHOWS_OR_HIDES): StyleRule[] {
  const css = sheet.replace(COMMENT, '');
  const rules: StyleRule[] = [];
  const open: Context[] = [];
  let done = 0;
  function declare(declarations: string): void {
    const context = open.at(-1);
    if (!context?.selectors || context.skipped || !wanted.test(declarations)) return;
    for (const selector of context.selectors.match(SELECTOR) ?? [])
      rules.push({ selector: selector.trim(), declarations, conditional: context.conditional });
  }
  for (const { 0: found, index } of css.matchAll(BRACE_OR_STRING)) {
    if (found !== '{' && found !== '}') continue;
    const text = css.slice(done, index);
    done = index + 1;
    if (found === '}') {
      declare(text);
      open.pop();
      continue;
    }
    const start = text.lastIndexOf(';') + 1;
    if (start > 0) declare(text.slice(0, start));
    open.push(contextOf(text.slice(start).trim(), open.at(-1)));
  }
  return rules;
}

function contextOf(prelude: string, outer: Context | undefined): Context {
  const isAtRule = prelude.startsWith('@');
  return {
    selectors: outer?.selectors ?? (isAtRule ? undefined : prelude),
    conditional: !!outer?.conditional || (isAtRule ? !ALWAYS_APPLIES.test(prelude) : outer?.selectors !== undefined),
    skipped: !!outer?.skipped || (isAtRule && NEVER_APPLIES.test(prelude)),
  };
}
