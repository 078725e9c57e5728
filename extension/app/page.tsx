import type { ComponentChildren, VNode } from 'preact';

interface PageProps {
  readonly title: string;
  readonly actions?: ComponentChildren;
  readonly children: ComponentChildren;
}

/** The frame of an ordinary screen. */
export function Page({ title, actions, children }: PageProps): VNode {
  return (
    <div class="page">
      <header>
        <h1>{title}</h1>
        <div class="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}
