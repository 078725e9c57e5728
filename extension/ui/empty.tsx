import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  /** What the user can do about it. */
  readonly text: string;
  readonly children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps): VNode {
  return (
    <div class="empty stack">
      <Icon size={28} />
      <h2>{title}</h2>
      <p class="muted">{text}</p>
      {children}
    </div>
  );
}
