import { getOrCreate } from '../get-or-create.ts';
import { type Block, type Box, isBox, isLogo, newBox, OBJECT_CHAR, type TableCell } from './block.ts';
import {
  BOLD,
  BOX,
  CONTROL,
  classFlags,
  DIVIDER,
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
import { readInlineStyle } from './inline-style.ts';
import { splitLinkRuns } from './link-runs.ts';
import type { NodeReader } from './node-reader.ts';
import { LAZY_BACKGROUNDS, replacedContentOf } from './replaced-elements.ts';
import { isCell, TableCells } from './table-cells.ts';
import { TextRunBuilder } from './text-run-builder.ts';

export interface BlockOptions {
  /** Without it, the whole page is read. */
  readonly only?: ReadonlySet<object>;
  readonly exclude?: ReadonlySet<object>;
  /** Class names, titles and ARIA attributes count too. */
  readonly states?: boolean;
}

// Further flags that children inherit, besides BOLD, PREFORMATTED and STRUCK.
const OUTSIDE_REGION = 2048;
const INVISIBLE = 4096;

const BOX_ROLE = /^(?:listitem|option|heading|row|(?:grid)?cell|(?:column|row)header)$/;

/** What a reader sees of a page: its blocks in order, and the boxes that hold them. */
export function readBlocks(
  reader: NodeReader,
  node: object,
  options: BlockOptions = {},
): { root: Box; blocks: Block[] } {
  const root = newBox(node, '', '');
  const blocks: Block[] = [];
  const run = new TextRunBuilder();
  const classes = new Map<string, number>();
  const cells = new TableCells(reader);
  let box = root;
  let cell: TableCell | undefined;
  let bold = true;
  let preformatted = false;
  let afterDivider = false;

  function endBlock(): void {
    if (run.isEmpty) return;
    for (const { raw, spans, marks } of splitLinkRuns(run.take())) {
      // A table without headers that holds logos is a layout, and has no columns.
      const inColumn = cell && (cell.headers.length > 0 || !isLogo({ raw, marks })) ? cell : undefined;
      const block = { index: blocks.length, raw, spans, marks, box, cell: inColumn, bold, preformatted, afterDivider };
      afterDivider = false;
      blocks.push(block);
      box.children.push(block);
    }
    bold = true;
    preformatted = false;
  }

  function add(node: object, text: string, from: number | undefined, inherited: number): void {
    if (inherited & (OUTSIDE_REGION | INVISIBLE) || !run.add(node, text, from, (inherited & PREFORMATTED) !== 0))
      return;
    if (!(inherited & BOLD)) bold = false;
    if (inherited & PREFORMATTED) preformatted = true;
  }

  function visitChildren(parent: object, inherited: number): void {
    const children = reader.children(parent);
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as object;
      const text = reader.text(child);
      if (text === undefined) visit(child, inherited);
      else if (inherited & PREFORMATTED) addLines(child, text, inherited);
      else add(child, text, 0, inherited);
    }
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
    let isPlain = true;
    const attributes = reader.attributes(node);
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index] as (typeof attributes)[number];
      if (name === 'class') className = value;
      else if (name !== 'id') {
        isPlain = false;
        if (LAZY_BACKGROUNDS.includes(name)) flags |= REPLACED;
      }
    }
    const styleText = isPlain ? undefined : reader.attribute(node, 'style');
    const style = styleText ? readInlineStyle(styleText) : undefined;
    if (flags & NOT_RENDERED || ((!isPlain || flags & HIDDEN_BY_DEFAULT) && isHidden(reader, node, tag, style))) return;
    if (tag === 'br') {
      endBlock();
      return;
    }
    if (style?.struck) flags |= STRUCK;
    // In preformatted text, class names come from a syntax highlighter and say nothing about the layout.
    if (className && !(fromParent & PREFORMATTED)) flags |= getOrCreate(classes, className, classFlags);
    let inherited = fromParent | (flags & (BOLD | PREFORMATTED | STRUCK));
    if (style?.visible !== undefined) inherited = style.visible ? inherited & ~INVISIBLE : inherited | INVISIBLE;
    const role = isPlain ? undefined : reader.attribute(node, 'role');
    if (inherited & OUTSIDE_REGION && options.only?.has(node)) {
      inherited &= ~OUTSIDE_REGION;
      flags |= BOX;
    }
    if (role && BOX_ROLE.test(role)) flags |= BOX;
    if (role === 'separator') flags |= DIVIDER;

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
    const marks = marksOf(reader, element, box, !!options.states && !(inherited & OUTSIDE_REGION));
    for (const mark of marks) run.openMark(mark);
    const replaced = flags & REPLACED || style?.picture ? replacedContentOf(reader, node, tag, style) : undefined;
    if (replaced) {
      const before = run.openMarks;
      for (const { address, alt } of replaced.pictures ?? [])
        run.openMark({ kind: 'image', value: address, label: alt });
      add(node, replaced.text, undefined, inherited);
      run.closeMarksDownTo(before);
    }
    if (!(flags & HAS_FALLBACK)) visitChildren(node, inherited);
    if (run.visibleCount === visibleCount && isVisibleWhenEmpty(element, marks)) {
      add(node, reader.attribute(node, 'aria-label') || OBJECT_CHAR, undefined, inherited);
    }
    run.closeMarksDownTo(openMarks);
  }

  visitChildren(node, options.only ? OUTSIDE_REGION : 0);
  endBlock();
  return { root, blocks };
}
