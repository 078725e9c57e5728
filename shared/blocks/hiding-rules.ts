import { getOrCreate } from '../get-or-create.ts';
import { readInlineStyle } from './inline-style.ts';
import { eachElement, type NodeReader, textIn } from './node-reader.ts';
import { type StyleRule, styleRulesOf } from './style-rules.ts';

type Property = 'display' | 'visibility';

interface Rule extends StyleRule {
  readonly order: number;
  /** Whether it applies just when its selector matches the markup. */
  readonly certain: boolean;
  /** What `VALUE` found, kept since a rule is tried on many elements. */
  display?: readonly string[];
  visibility?: readonly string[];
  matches?: (element: object) => boolean;
}

/** The last declaration of the property, with the `!` of `!important`. */
const VALUE: Record<Property, RegExp> = {
  display: /^.*(?<![\w-])display\s*:\s*([\w-]+)[^;!]*(!?)/is,
  visibility: /^.*(?<![\w-])visibility\s*:\s*([\w-]+)[^;!]*(!?)/is,
};
const HIDES = /display\s*:\s*none|visibility\s*:\s*hidden/i;
/** Pseudo-classes other than a plain `:not()` depend on the reader's actions, or are slow to match, as `~` is. */
const NOT_SIMPLE = /(?<!\\)(?::(?!not\([^():]*\)|root\b)|~)/;
const PSEUDO_ELEMENT = /(?<!\\):(?::|before|after)/;
/** What such a rule hides, a script shows as soon as it runs or the reader scrolls there. */
const UNTIL_SCRIPT_RUNS = /no-?js|cloak|lazy|loading|animat|fade|reveal|\b(?:wow|aos)\b|-invisible/i;
const BRACKETS = /(?<!\\)(?:\([^()]*\)|\[[^[\]]*\])/g;
/** An element with more candidate rules than this is taken as shown, which keeps the work linear. */
const MAX_RULES = 200;
const MAX_SELECTOR_LENGTH = 500;
/** A priority in the cascade, above all that specificity and order give. */
const IMPORTANT = 1e15;
const NONE: readonly Rule[] = [];

/** What the `<style>` elements of one document or shadow tree hide. In doubt, an element is shown. */
export class HidingRules {
  /** By the class, id or tag that a selector ends in. */
  private readonly all = new Map<string, Rule[]>();
  private readonly hiding = new Set<string>();
  private readonly mayHide = new Map<string, boolean>();
  private readonly sheets: string[];
  private readonly reader: NodeReader;

  constructor(reader: NodeReader, root: object) {
    this.reader = reader;
    const sheets: string[] = [];
    eachElement(reader, root, (node, tag) => {
      if (tag !== 'style') return;
      const media = reader.attribute(node, 'media');
      sheets.push(media ? `@media ${media}{${textIn(reader, node)}}` : textIn(reader, node));
    });
    this.sheets = sheets;
    if (sheets.some((sheet) => HIDES.test(sheet))) this.readSheets();
  }

  /** Sheets that hide nothing are read only when a highlighted page asks what they fold. */
  private readSheets(): void {
    let order = 0;
    for (const sheet of this.sheets.splice(0)) {
      for (const rule of styleRulesOf(sheet)) {
        if (rule.selector.length > MAX_SELECTOR_LENGTH || PSEUDO_ELEMENT.test(rule.selector)) continue;
        const key = keyOf(rule.selector);
        const { selector, declarations, conditional } = rule;
        const certain = isCertain(rule);
        getOrCreate(this.all, key, () => []).push({ selector, declarations, conditional, certain, order: order++ });
        if (certain && HIDES.test(declarations)) this.hiding.add(key);
      }
    }
  }

  hides(node: object, tag: string, className: string, id: string | undefined): boolean {
    const { hiding } = this;
    if (hiding.size === 0) return false;
    // A drawn copy marks what its linked sheets hid, and has a rule for that mark.
    if (hiding.has('*') && this.reader.attribute(node, 'data-sitewake-hidden') !== undefined) return true;
    const byClass = (): boolean => classKeysOf(className).some((key) => hiding.has(key));
    const isCandidate =
      hiding.has(tag) || (id && hiding.has(`#${id}`)) || (className && getOrCreate(this.mayHide, className, byClass));
    if (!isCandidate) return false;
    const rules = this.rulesFor(node);
    const style = this.reader.attribute(node, 'style') ?? '';
    return this.cascadeHides(node, rules, 'display', style) || this.cascadeHides(node, rules, 'visibility', style);
  }

  /** Whether a rule gives the element no height, as accordions that slide open do. */
  folds(node: object): boolean {
    this.readSheets();
    return this.rulesFor(node).some((rule) => readInlineStyle(rule.declarations).folded && this.matches(rule, node));
  }

  private rulesFor(node: object): readonly Rule[] {
    const attribute = (name: string): string => this.reader.attribute(node, name) ?? '';
    const keys = ['*', this.reader.tag(node) ?? '', `#${attribute('id')}`, ...classKeysOf(attribute('class'))];
    const lists = keys.map((key) => this.all.get(key) ?? NONE);
    return lists.reduce((sum, { length }) => sum + length, 0) > MAX_RULES ? NONE : lists.flat();
  }

  private cascadeHides(node: object, rules: readonly Rule[], property: Property, style: string): boolean {
    let hidden = -1;
    for (const rule of rules) {
      if (effectOf(rule, property) === 'hides' && rule.certain && this.matches(rule, node))
        hidden = Math.max(hidden, priorityOf(rule, property));
    }
    if (hidden < 0 || (hidden < IMPORTANT && VALUE[property].test(style))) return false;
    const overrides = (rule: Rule): boolean =>
      effectOf(rule, property) === 'shows' && (!rule.certain || priorityOf(rule, property) > hidden);
    return !rules.some((rule) => overrides(rule) && this.matches(rule, node));
  }

  /** A selector that is not simple is taken to match wherever its last class, id or tag does. */
  private matches(rule: Rule, node: object): boolean {
    if (NOT_SIMPLE.test(rule.selector))
      return /^[.#]/.test(keyOf(rule.selector)) || /:(?:hover|focus|checked|target)/.test(rule.selector);
    try {
      rule.matches ??= this.reader.matcher(rule.selector);
      return rule.matches(node);
    } catch {
      // Browsers skip a rule whose selector they cannot read.
      rule.matches = () => false;
      return false;
    }
  }
}

function effectOf(rule: Rule, property: Property): 'hides' | 'shows' | undefined {
  rule[property] ??= VALUE[property].exec(rule.declarations) ?? [];
  const value = rule[property][1];
  return value === undefined ? undefined : /^(?:none|hidden)$/i.test(value) ? 'hides' : 'shows';
}

function priorityOf(rule: Rule, property: Property): number {
  return (rule[property]?.[2] ? IMPORTANT : 0) + specificityOf(rule.selector) * 1e7 + rule.order;
}

function isCertain({ selector, conditional }: StyleRule): boolean {
  return !conditional && !NOT_SIMPLE.test(selector) && !UNTIL_SCRIPT_RUNS.test(selector);
}

function classKeysOf(className: string): string[] {
  return className.split(/\s+/).map((name) => `.${name}`);
}

/** `.note` of `main > p.note:not(.open)`. */
function keyOf(selector: string): string {
  const last =
    selector
      .replace(BRACKETS, '')
      .split(/(?<!\\)[\s>+~]/)
      .at(-1) ?? '';
  const name = /[.#](?:\\.|[^.#:\\])+/.exec(last)?.[0].replaceAll('\\', '');
  return name ?? /^[\w-]+/.exec(last)?.[0].toLowerCase() ?? '*';
}

function specificityOf(selector: string): number {
  const plain = selector.replace(/\\./g, '').replace(/\[[^[\]]*\]|:root/g, '.');
  const count = (pattern: RegExp): number => plain.match(pattern)?.length ?? 0;
  return count(/#/g) * 1e4 + count(/\./g) * 100 + count(/(?:^|[\s>+(])[a-z]/gi);
}
