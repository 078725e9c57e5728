import './key-hint.css';
import type { VNode } from 'preact';

/** Stands before what it explains, and shows while the keyboard is in there. */
export function KeyHint({ children }: { children: string }): VNode {
  return <p class="key-hint notice hint">{children}</p>;
}
