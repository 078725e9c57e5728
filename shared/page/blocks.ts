import { remembered } from '../remembered.ts';
import { type Block, type Box, type Cell, isBox, isLogo, newBox, OBJECT } from './block.ts';
import { isHidden } from './element-state.ts';
import { type Element, facetsOf, showsThoughEmpty } from './facets.ts';
import { readInlineStyle } from './inline-style.ts';
import { splitLinkRuns } from './link-runs.ts';
import type { NodeReader } from './node-reader.ts';
import {
  BOLD,
  BOX,
  CLOSED,
  CONTROL,
  classRoles,
  DIVIDER,
  FOLDED,
  LINES,
  SHIFTED,
  STRUCK,
  tagRoles,
  UNSEEN,
  WIDGET,
} from './roles.ts';
import { RunBuilder } from './run-builder.ts';
import { isCell, TableCells } from './table-cells.ts';
import { LAZY_BACKGROUNDS, widgetOf } from './widgets.ts';

export interface Regions {
  /** Without it, the whole page is read. */
  readonly only?: ReadonlySet<object>;
  readonly exclude?: ReadonlySet<object>;
  /** Class names, titles and ARIA attributes count too. */
  readonly states?: boolean;
}

// What an element hands down to its children, as further bits beside BOLD, LINES and STRUCK.
const OUTSIDE = 2048;
const INVISIBLE = 4096;

const BOX_ROLE = /^(?:listitem|option|heading|row|(?:grid)?cell|(?:column|row)header)$/;

/** What a reader sees of a page: its blocks in order, and the boxes that hold them. */
export function readBlocks(reader: NodeReader, node: object, regions: Regions = {}): { root: Box; blocks: Block[] } {
  const root = newBox(node, '', '', undefined, undefined);
  const blocks: Block[] = [];
  const run = new RunBuilder();
  const classes = new Map<string, number>();
  const cells = new TableCells(reader);
  let box = root;
  let cell: Cell | undefined;
  let bold = true;
  let spaced = false;
  let parted = false;

  function endBlock(): void {
    if (run.isEmpty) return;
    for (const { raw, parts, marks } of splitLinkRuns(run.take())) {
      // A table without headers that holds logos is a layout, and has no columns.
      const inColumn = cell && (cell.headers.length > 0 || !isLogo({ raw, marks })) ? cell : undefined;
      const block = { index: blocks.length, raw, parts, marks, box, cell: inColumn, bold, spaced, parted };
      parted = false;
      blocks.push(block);
      box.children.push(block);
    }
    bold = true;
    spaced = false;
  }

  function add(node: object, text: string, from: number | undefined, inherited: number): void {
    if (inherited & (OUTSIDE | INVISIBLE) || !run.add(node, text, from, (inherited & LINES) !== 0)) return;
    if (!(inherited & BOLD)) bold = false;
    if (inherited & LINES) spaced = true;
  }

  function visitChildren(parent: object, inherited: number): void {
    const children = reader.children(parent);
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as object;
      const text = reader.text(child);
      if (text === undefined) visit(child, inherited);
      else if (inherited & LINES) addLines(child, text, inherited);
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
    if (tag === undefined || regions.exclude?.has(node)) return;
    let roles = tagRoles(tag);
    let className = '';
    let isPlain = true;
    const attributes = reader.attributes(node);
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index] as (typeof attributes)[number];
      if (name === 'class') className = value;
      else if (name !== 'id') {
        isPlain = false;
        if (LAZY_BACKGROUNDS.includes(name)) roles |= WIDGET;
      }
    }
    const styleText = isPlain ? undefined : reader.attribute(node, 'style');
    const style = styleText ? readInlineStyle(styleText) : undefined;
    if (roles & UNSEEN || ((!isPlain || roles & FOLDED) && isHidden(reader, node, tag, style))) return;
    if (tag === 'br') {
      endBlock();
      return;
    }
    if (style?.struck) roles |= STRUCK;
    // In a listing, class names are those of a syntax highlighter.
    if (className && !(fromParent & LINES)) roles |= remembered(classes, className, classRoles);
    let inherited = fromParent | (roles & (BOLD | LINES | STRUCK));
    if (style?.visible !== undefined) inherited = style.visible ? inherited & ~INVISIBLE : inherited | INVISIBLE;
    const role = isPlain ? undefined : reader.attribute(node, 'role');
    if (inherited & OUTSIDE && regions.only?.has(node)) {
      inherited &= ~OUTSIDE;
      roles |= BOX;
    }
    if (role && BOX_ROLE.test(role)) roles |= BOX;
    if (role === 'separator') roles |= DIVIDER;

    const outer = box;
    const outerCell = cell;
    if (roles & BOX) {
      endBlock();
      box = newBox(node, style?.numbered && tag === 'ul' ? 'ol' : tag, className, role, outer);
      if (isCell(box)) cell = cells.enter(box, outer);
    }
    const firstBlock = blocks.length;
    const firstChild = run.isEmpty ? box.children.length : Infinity;
    // Most elements only hold others.
    if (isPlain && !regions.states && !(roles & (WIDGET | CLOSED | CONTROL | STRUCK | SHIFTED)))
      visitChildren(node, inherited);
    else visitContent({ node, tag, roles: roles & ~(fromParent & STRUCK), role, style }, inherited);

    if (roles & BOX) {
      endBlock();
      if (cell && cell !== outerCell) cells.leave(box, cell, blocks[firstBlock]);
      if (box.children.length > 0) outer.children.push(box);
      else if (roles & DIVIDER) parted = true;
      box = outer;
      cell = outerCell;
    } else if (box.children.length > firstChild && box.children.slice(firstChild).some(isBox)) {
      // A link or a custom element around boxes is a box itself, and often a card.
      endBlock();
      const children = box.children.splice(firstChild);
      const wrapper = { ...newBox(node, tag, className, role, box), children };
      for (const child of children) if (isBox(child)) child.parent = wrapper;
      box.children.push(wrapper);
    }
  }

  function visitContent(element: Element, inherited: number): void {
    const { node, tag, roles, style } = element;
    const { openMarks, shown } = run;
    const facets = facetsOf(reader, element, box, !!regions.states && !(inherited & OUTSIDE));
    for (const facet of facets) run.openMark(facet);
    const widget = roles & WIDGET || style?.picture ? widgetOf(reader, node, tag, style) : undefined;
    if (widget) {
      const before = run.openMarks;
      for (const { address, alt } of widget.pictures ?? []) run.openMark({ kind: 'image', value: address, label: alt });
      add(node, widget.text, undefined, inherited);
      run.closeMarksDownTo(before);
    }
    if (!(roles & CLOSED)) visitChildren(node, inherited);
    if (run.shown === shown && showsThoughEmpty(element, facets)) {
      add(node, reader.attribute(node, 'aria-label') || OBJECT, undefined, inherited);
    }
    run.closeMarksDownTo(openMarks);
  }

  visitChildren(node, regions.only ? OUTSIDE : 0);
  endBlock();
  return { root, blocks };
}
