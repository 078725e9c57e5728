import { getOrCreate } from '../get-or-create.ts';
import { type Controls, controlsOf } from './controls.ts';
import { HidingRules } from './hiding-rules.ts';
import type { InlineStyle } from './inline-style.ts';
import { elementsIn, type NodeReader, textIn } from './node-reader.ts';
import { hasProse, type TextMeasure, textMeasurer } from './text-measure.ts';

/**
 * How a reader gets at a hidden element. A `panel` opens on demand, so it reads the same whether open or closed. The
 * page itself decides when to show `withheld` text, so it is news when that appears.
 */
type HiddenKind = 'panel' | 'withheld' | 'none';

const PANEL_ROLE = /^(?:tabpanel|menu)$/;
/** A first guess, for widgets that have neither ARIA nor ids. */
const PANEL_NAME =
  /accordion|(?:^|[\s_-])(?:collaps(?:e|ible)|tabs?[_-]*(?:pane|panel|content)|toggle[_-]+content|answer|spoiler|dropdown|sub-?menu|(?:read|show)-?more|(?:swiper|slick)-slide|carousel-item)(?:$|[\s_-])/i;
const NOTICE_NAME = /(?:^|[\s_-])(?:alert|notice|banner|warning|error|toast|status)(?:$|[\s_-])/i;
/** The label of a control without ARIA that unfolds the text beside it: a question, or "Read more". */
const UNFOLDS =
  /[?？…+▾▼]$|\.{3}$|\b(?:more|less|details|expand|mehr|weiterlesen|plus|suite|más|mais|meer|più)(?!\p{L})/iu;
const MAX_LABEL_LENGTH = 200;

/** Judges which hidden elements of one document or shadow tree a reader can reach. */
export class HiddenContent {
  readonly reader: NodeReader;
  readonly rules: HidingRules;
  readonly measure: (node: object) => TextMeasure;
  private readonly root: object;
  private readonly siblings = new Map<object, { elements: object[]; places: Map<object, number> }>();
  private index: Controls | undefined;

  constructor(reader: NodeReader, root: object) {
    this.reader = reader;
    this.root = root;
    this.rules = new HidingRules(reader, root);
    this.measure = textMeasurer(reader);
  }

  get controls(): Controls {
    this.index ??= controlsOf(this.reader, this.root);
    return this.index;
  }

  accessTo(node: object, tag: string, style: InlineStyle | undefined): HiddenKind {
    if (tag === 'html' || tag === 'body' || tag === 'main') return 'panel';
    if (tag === 'dialog' || /dialog$/.test(this.reader.attribute(node, 'role') ?? ''))
      return this.isPointedAt(node) ? 'withheld' : 'none';
    const isLinkedTo = this.isPointedAt(node) && !this.isNotice(node);
    if (isLinkedTo || this.isPanel(node) || this.isMostOfPage(node)) return 'panel';
    if (!hasProse(this.measure(node))) return 'none';
    const isFoldedSection = style?.folded && /^(?:h[2-6]|dt)$/.test(this.tagOf(this.sibling(node, -1)));
    return isFoldedSection && !this.isNotice(node) ? 'panel' : 'withheld';
  }

  /** Whether a control, a role or a name says that the reader opens and closes this element. */
  isPanel(node: object): boolean {
    const attribute = (name: string): string => this.reader.attribute(node, name) ?? '';
    if (PANEL_ROLE.test(attribute('role')) || attribute('hidden') === 'until-found') return true;
    if (this.isNotice(node)) return false;
    return (
      this.wrapsTarget(node) ||
      PANEL_NAME.test(`${attribute('class')} ${attribute('id')}`) ||
      this.isOpenedBy(node, -1) ||
      this.isOpenedBy(node, 1)
    );
  }

  /** The element just before or after. */
  sibling(node: object, step: -1 | 1): object | undefined {
    const parent = this.reader.parent(node);
    if (!parent) return undefined;
    const { elements, places } = getOrCreate(this.siblings, parent, () => {
      const elements = elementsIn(this.reader, parent);
      return { elements, places: new Map(elements.map((element, place) => [element, place])) };
    });
    return elements[(places.get(node) ?? Number.NaN) + step];
  }

  private tagOf(node: object | undefined): string {
    return (node && this.reader.tag(node)) ?? '';
  }

  private isNotice(node: object): boolean {
    const attribute = (name: string): string => this.reader.attribute(node, name) ?? '';
    const isNamed = NOTICE_NAME.test(`${attribute('role')} ${attribute('class')} ${attribute('id')}`);
    const isToggled = (control: object): boolean => this.reader.attribute(control, 'aria-expanded') !== undefined;
    return (isNamed || /polite|assertive/.test(attribute('aria-live'))) && !this.controlsOf(node).some(isToggled);
  }

  private controlsOf(node: object): readonly object[] {
    const id = this.reader.attribute(node, 'id');
    return (id && this.controls.byTarget.get(id)?.slice(0, 20)) || [];
  }

  /** A control inside the element, such as its close button, cannot open it. */
  private isPointedAt(node: object, byPlainLinks = true): boolean {
    return this.controlsOf(node).some((control) => {
      if (!byPlainLinks && this.isPlainLink(control)) return false;
      let ancestor: object | undefined = control;
      while (ancestor && ancestor !== node) ancestor = this.reader.parent(ancestor);
      return !ancestor;
    });
  }

  /** Such as "Skip to content", whose target is no panel unless it is hidden. */
  private isPlainLink(control: object): boolean {
    const attributes = Array.from(this.reader.attributes(control));
    return (
      this.tagOf(control) === 'a' && !attributes.some(({ name }) => /^aria-(?:controls|expanded)|toggle$/.test(name))
    );
  }

  /** MUI hides the third wrapper around the element that the control names. */
  private wrapsTarget(node: object, depth = 4): boolean {
    if (this.isPointedAt(node, false)) return true;
    const labelledBy =
      this.reader.attribute(node, 'role') === 'region' && this.reader.attribute(node, 'aria-labelledby');
    const label = labelledBy && this.controls.byId.get(labelledBy);
    if (label && this.reader.attribute(label, 'aria-expanded') !== undefined) return true;
    const [only, other] = depth > 0 ? elementsIn(this.reader, node) : [];
    return only !== undefined && !other && this.wrapsTarget(only, depth - 1);
  }

  /** Whether the element on that side is a control for this one, or a heading that holds nothing else. */
  private isOpenedBy(node: object, side: -1 | 1): boolean {
    const beside = this.sibling(node, side);
    const length = beside ? this.measure(beside).length : 0;
    if (length > MAX_LABEL_LENGTH) return false;
    for (let control = beside, depth = 0; control && depth < 3; depth++) {
      const element = control;
      const attribute = (name: string): string | undefined => this.reader.attribute(element, name);
      const target = attribute('aria-controls');
      if (target && this.controls.byId.has(target)) return false;
      if (side < 0 && attribute('aria-expanded') !== undefined) return true;
      const isControl =
        this.tagOf(element) === 'button' ||
        attribute('role') === 'button' ||
        attribute('onclick') !== undefined ||
        /^(?:#!?$|javascript:)/.test(attribute('href') ?? '');
      if (isControl) {
        // A question opens the text after it, never the text before.
        const label = textIn(this.reader, element).trim();
        return UNFOLDS.test(label) && (side < 0 || !/[?？]$/.test(label));
      }
      control = elementsIn(this.reader, element).find((child) => length > 0 && this.measure(child).length === length);
    }
    return false;
  }

  /** A wrapper that hides the page until its script runs. On a short page, a notice may be half of the text too. */
  private isMostOfPage(node: object): boolean {
    const { length, paragraphs } = this.measure(node);
    if (length < 12 || this.isNotice(node)) return false;
    const share = (whole: object): number => length / this.measure(whole).length;
    const least = paragraphs < 2 ? 1 : length < 1000 ? 0.8 : 0.5;
    // Going up one parent at a time rules out small elements without measuring the whole page.
    for (let parent = this.reader.parent(node); parent; parent = this.reader.parent(parent))
      if (share(parent) < least) return false;
    return true;
  }
}
