import type { ComponentChildren, VNode } from 'preact';

interface PageLayoutProps {
  readonly title: string;
  readonly actions?: ComponentChildren;
  readonly children: ComponentChildren;
}

/** The frame of an ordinary screen. */
export function Page({ title, actions, children }: PageLayoutProps): VNode {
  return (
    <div class="page">
      <header class="row">
        <h1>{title}</h1>
        <div class="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}
