import type { NodeReader } from './node-reader.ts';

/** The part of the DOM that is read. */
export interface LiveNode {
  readonly nodeType: number;
  readonly nodeValue: string | null;
  readonly childNodes: ArrayLike<LiveNode>;
  readonly parentNode?: LiveNode | null;
  readonly shadowRoot?: LiveNode | null;
  readonly localName?: string;
  readonly attributes?: ArrayLike<{ readonly name: string; readonly value: string }>;
  getAttribute?(name: string): string | null;
  matches?(selector: string): boolean;
  querySelectorAll?(selector: string): ArrayLike<LiveNode>;
}

const TEXT_NODE = 3;
const SHADOW_ROOT = 11;

/** A shadow root reads as the `<template shadowrootmode>` that declares it. */
export const LIVE_PAGE: NodeReader<LiveNode> = {
  tag: (node) => (node.nodeType === SHADOW_ROOT ? 'template' : node.localName),
  text: (node) => (node.nodeType === TEXT_NODE ? (node.nodeValue ?? '') : undefined),
  children: (node) => (node.shadowRoot ? [node.shadowRoot, ...Array.from(node.childNodes)] : node.childNodes),
  parent: (node) => node.parentNode ?? undefined,
  attribute: (element, name) =>
    element.getAttribute?.(name) ??
    (element.nodeType === SHADOW_ROOT && name === 'shadowrootmode' ? 'open' : undefined),
  attributes: (element) => element.attributes ?? [],
  select: (root, selector) => Array.from(root.querySelectorAll?.(selector) ?? []),
  matcher: (selector) => (element) => (element as LiveNode).matches?.(selector) ?? false,
};
