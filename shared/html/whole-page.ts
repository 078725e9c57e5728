import { serialize } from 'parse5';
import { select } from './select.ts';
import { insertion, splice, type TextRange } from './splice.ts';
import { placeStreamedNodes } from './streamed.ts';
import { attributeOf, type PageDocument, parsePage } from './tree.ts';

const FRAME_TEMPLATE = 'data-sitewake-frame';

export function mayHaveInlineFrame(html: string): boolean {
  return /srcdoc\s*=/i.test(html);
}

/**
 * The tree as a reader gets it: streamed parts are in their places, and a `srcdoc` is its frame's content. The latter
 * is copied into the source, as a template after the frame, so that its text has offsets to highlight.
 */
export function parseWholePage(
  html: string,
  omitted?: readonly TextRange[],
): { source: string; document: PageDocument } {
  let source = html;
  let document = parsePage(source, omitted);
  const frames = mayHaveInlineFrame(html) ? select(document, 'iframe[srcdoc]') : [];
  if (frames.length > 0) {
    const copies = frames.map((frame) => {
      // Serialising closes whatever the frame's markup leaves open.
      const content = serialize(parsePage(attributeOf(frame, 'srcdoc') ?? '')).replaceAll('<plaintext', '<pre');
      return insertion(frame.end, `<template ${FRAME_TEMPLATE}>${content}</template>`);
    });
    source = splice(html, copies);
    document = parsePage(source);
    const templates = new Map(select(document, `template[${FRAME_TEMPLATE}]`).map((each) => [each.start, each]));
    for (const frame of select(document, 'iframe[srcdoc]')) {
      const template = templates.get(frame.end);
      if (template && 'content' in template) Object.assign(frame, { content: template.content, template });
    }
  }
  placeStreamedNodes(document, source);
  return { source, document };
}
