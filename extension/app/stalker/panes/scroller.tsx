import type { ComponentChildren, Ref, VNode } from 'preact';

interface ScrollerProps {
  readonly label: string;
  readonly class: string;
  readonly element?: Ref<HTMLElement | null>;
  readonly children: ComponentChildren;
}

/** The part of a window that scrolls, by keys too. */
export function Scroller({ label, element, children, class: name }: ScrollerProps): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <section ref={element} aria-label={label} tabIndex={0} class={`scroller window-contents ${name}`}>
      {children}
    </section>
  );
}
