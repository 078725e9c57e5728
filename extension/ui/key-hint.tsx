import './key-hint.css';
import type { VNode } from 'preact';

/** Put it before the element that it explains. It shows while the keyboard focus is in that element. */
export function KeyHint({ children }: { children: string }): VNode {
  return <p class="key-hint notice hint">{children}</p>;
}
