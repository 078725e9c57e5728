import { getOrCreate } from '../get-or-create.ts';
import { type Block, type Box, isBox, isLogo, newBox, OBJECT_CHAR, type TableCell } from './block.ts';
import {
  BOLD,
  BOX,
  CONTROL,
  classFlags,
  DIVIDER,
  FRAME,
  HAS_FALLBACK,
  HIDDEN_BY_DEFAULT,
  NOT_RENDERED,
  PREFORMATTED,
  REPLACED,
  STRUCK,
  SUB_SUP,
  tagFlags,
} from './element-flags.ts';
import { isVisibleWhenEmpty, marksOf, type StyledElement } from './element-marks.ts';
import { isHidden } from './element-state.ts';
import { isContentFrame } from './frames.ts';
import { HiddenContent } from './hidden-content.ts';
import { readInlineStyle } from './inline-style.ts';
import { splitLinkRuns } from './link-runs.ts';
import type { NodeReader } from './node-reader.ts';
import { LAZY_BACKGROUNDS, replacedContentOf } from './replaced-elements.ts';
import { isCell, TableCells } from './table-cells.ts';
import { TextRunBuilder } from './text-run-builder.ts';

interface BlockOptions {
  /** Without it, the whole page is read. */
  readonly only?: ReadonlySet<object>;
  readonly exclude?: ReadonlySet<object>;
  /** Class names, titles and ARIA attributes count too. */
  readonly states?: boolean;
}

// Further flags that children inherit, besides BOLD, PREFORMATTED and STRUCK.
const OUTSIDE_REGION = 1 << 12;
const INVISIBLE = 1 << 13;
const WITHHELD = 1 << 14;
const IN_BUTTON = 1 << 15;
/** In a link or another control that is no plain button. */
const IN_CONTROL = 1 << 16;

const BOX_ROLE = /^(?:listitem|option|heading|row|(?:grid)?cell|(?:column|row)header)$/;

/** What a reader can reach of a page: its blocks in order, and the boxes that hold them. */
export function readBlocks(
  reader: NodeReader,
  node: object,
  options: BlockOptions = {},
): { root: Box; blocks: Block[]; reach: HiddenContent } {
  const root = newBox(node, '', '');
  const blocks: Block[] = [];
  const run = new TextRunBuilder();
  const classes = new Map<string, number>();
  const cells = new TableCells(reader);
  let reach = new HiddenContent(reader, node);
  let box = root;
  let cell: TableCell | undefined;
  let bold = true;
  /** The inherited flags of all the text in the block being read. */
  let seen = 0;
  let afterDivider = false;

  function endBlock(): void {
    if (run.isEmpty) return;
    const [preformatted, withheld] = [(seen & PREFORMATTED) !== 0, (seen & WITHHELD) !== 0];
    const control: Block['control'] = seen & IN_BUTTON ? 'button' : seen & IN_CONTROL ? 'other' : undefined;
    for (const { raw, spans, marks } of splitLinkRuns(run.take())) {
      // A table without headers that holds logos is a layout, and has no columns.
      const inColumn = cell && (cell.headers.length > 0 || !isLogo({ raw, marks })) ? cell : undefined;
      // biome-ignore format: one line of plain fields
      const block = { index: blocks.length, raw, spans, marks, box, cell: inColumn, bold, preformatted, afterDivider, withheld, control };
      afterDivider = false;
      blocks.push(block);
      box.children.push(block);
    }
    bold = true;
    seen = 0;
  }

  function add(node: object, text: string, from: number | undefined, inherited: number): void {
    if (inherited & (OUTSIDE_REGION | INVISIBLE) || !run.add(node, text, from, (inherited & PREFORMATTED) !== 0))
      return;
    if (!(inherited & BOLD)) bold = false;
    seen |= inherited;
  }

  function visitChildren(parent: object, inherited: number): void {
    const children = reader.children(parent);
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as object;
      const text = reader.text(child);
      if (text === undefined) visit(child, inherited);
      else if (inherited & OUTSIDE_REGION && options.only?.has(child)) {
        // XPath can name a text itself, as in `//h1/text()`.
        addText(child, text, inherited & ~OUTSIDE_REGION);
        endBlock();
      } else addText(child, text, inherited);
    }
  }

  function addText(node: object, text: string, inherited: number): void {
    if (options.exclude?.has(node)) return;
    if (inherited & PREFORMATTED) addLines(node, text, inherited);
    else add(node, text, 0, inherited);
  }

  /** A shadow tree or a frame's document, whose ids and styles are its own. */
  function visitOwnTree(parent: object, inherited: number): void {
    const outer = reach;
    reach = new HiddenContent(reader, parent);
    visitChildren(parent, inherited);
    reach = outer;
  }

  function addLines(node: object, text: string, inherited: number): void {
    let from = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', from)) {
      add(node, text.slice(from, end), from, inherited);
      endBlock();
      from = end + 1;
    }
    add(node, text.slice(from), from, inherited);
  }

  function visit(node: object, fromParent: number): void {
    const tag = reader.tag(node);
    if (tag === undefined || options.exclude?.has(node)) return;
    let flags = tagFlags(tag);
    let className = '';
    let id: string | undefined;
    let isPlain = true;
    const attributes = reader.attributes(node);
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index] as (typeof attributes)[number];
      if (name === 'class') className = value;
      else if (name === 'id') id = value;
      else {
        isPlain = false;
        if (LAZY_BACKGROUNDS.includes(name)) flags |= REPLACED;
      }
    }
    if (flags & NOT_RENDERED) return;
    if (tag === 'template') {
      if (reader.attribute(node, 'shadowrootmode') !== undefined) visitOwnTree(node, fromParent);
      return;
    }
    const styleText = isPlain ? undefined : reader.attribute(node, 'style');
    const style = styleText ? readInlineStyle(styleText) : undefined;
    const isRemoved =
      ((!isPlain || flags & HIDDEN_BY_DEFAULT) && isHidden(reader, node, tag, style)) ||
      reach.rules.hides(node, tag, className, id);
    if (flags & FRAME && (isRemoved || style?.visible === false || !isContentFrame(reader, node, style))) return;
    const access = isRemoved || style?.visible === false ? reach.accessTo(node, tag, style) : undefined;
    if (isRemoved && access === 'none') return;
    if (tag === 'br') {
      endBlock();
      return;
    }
    if (style?.struck) flags |= STRUCK;
    // In preformatted text, class names come from a syntax highlighter and say nothing about the layout.
    if (className && !(fromParent & PREFORMATTED)) flags |= getOrCreate(classes, className, classFlags);
    let inherited = fromParent | (flags & (BOLD | PREFORMATTED | STRUCK));
    if (access === 'none') inherited |= INVISIBLE;
    else if (style?.visible) inherited &= ~INVISIBLE;
    if (access === 'withheld') inherited |= WITHHELD;
    if (access === 'withheld' || flags & FRAME) flags |= BOX;
    const role = isPlain ? undefined : reader.attribute(node, 'role');
    if (inherited & OUTSIDE_REGION && options.only?.has(node)) {
      inherited &= ~OUTSIDE_REGION;
      flags |= BOX;
    }
    if (role && BOX_ROLE.test(role)) flags |= BOX;
    if (role === 'separator') flags |= DIVIDER;
    if (tag === 'button' && reader.attribute(node, 'aria-expanded') === undefined) inherited |= IN_BUTTON;
    else if (flags & CONTROL || role === 'button' || role === 'tab' || tag === 'summary') inherited |= IN_CONTROL;

    const outer = box;
    const outerCell = cell;
    if (flags & BOX) {
      endBlock();
      box = newBox(node, style?.numbered && tag === 'ul' ? 'ol' : tag, className, role, outer);
      if (isCell(box)) cell = cells.enter(box, outer);
    }
    const firstBlock = blocks.length;
    const firstChild = run.isEmpty ? box.children.length : Infinity;
    // Most elements add no marks or content of their own, and skip that work.
    if (isPlain && !options.states && !(flags & (REPLACED | HAS_FALLBACK | CONTROL | STRUCK | SUB_SUP)))
      visitChildren(node, inherited);
    else visitContent({ node, tag, flags: flags & ~(fromParent & STRUCK), role, style }, inherited);

    if (flags & BOX) {
      endBlock();
      if (cell && cell !== outerCell) cells.leave(box, cell, blocks[firstBlock]);
      if (box.children.length > 0) outer.children.push(box);
      else if (flags & DIVIDER) afterDivider = true;
      box = outer;
      cell = outerCell;
    } else if (box.children.length > firstChild && box.children.slice(firstChild).some(isBox)) {
      // An inline element that wraps boxes, such as a link around a card, becomes a box itself.
      endBlock();
      const children = box.children.splice(firstChild);
      const wrapper = { ...newBox(node, tag, className, role, box), children };
      for (const child of children) if (isBox(child)) child.parent = wrapper;
      box.children.push(wrapper);
    }
  }

  function visitContent(element: StyledElement, inherited: number): void {
    const { node, tag, flags, style } = element;
    const { openMarks, visibleCount } = run;
    const marks = marksOf(reach, element, box, !!options.states && !(inherited & OUTSIDE_REGION));
    for (const mark of marks) run.openMark(mark);
    const replaced = flags & REPLACED || style?.picture ? replacedContentOf(reach, node, tag, style) : undefined;
    if (replaced) {
      const before = run.openMarks;
      for (const { address, alt } of replaced.pictures ?? [])
        run.openMark({ kind: 'image', value: address, label: alt });
      add(node, replaced.text, undefined, inherited);
      run.closeMarksDownTo(before);
    }
    if (!(flags & HAS_FALLBACK)) visitChildren(node, inherited);
    else if (tag === 'iframe' && reader.attribute(node, 'srcdoc')) visitOwnTree(node, inherited);
    if (run.visibleCount === visibleCount && isVisibleWhenEmpty(element, marks)) {
      add(node, reader.attribute(node, flags & FRAME ? 'title' : 'aria-label') || OBJECT_CHAR, undefined, inherited);
    }
    run.closeMarksDownTo(openMarks);
  }

  visitChildren(node, options.only ? OUTSIDE_REGION : 0);
  endBlock();
  return { root, blocks, reach };
}
