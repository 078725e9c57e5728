import type { ComponentChildren, Ref, VNode } from 'preact';

interface ScrollerProps {
  readonly label: string;
  readonly class: string;
  readonly element?: Ref<HTMLElement | null>;
  /** Its controls take the focus, so it is not a tab stop itself. */
  readonly hasControls?: boolean;
  readonly children: ComponentChildren;
}

/** The part of a window that scrolls, by keys too. */
export function Scroller({ label, element, hasControls, children, class: name }: ScrollerProps): VNode {
  return (
    <section
      ref={element}
      aria-label={label}
      tabIndex={hasControls ? -1 : 0}
      class={`scroller window-contents ${name}`}
    >
      {children}
    </section>
  );
}
