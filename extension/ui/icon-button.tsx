import type { LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';

interface IconButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly disabled?: boolean;
  readonly tabIndex?: -1;
  onClick(event: MouseEvent): unknown;
}

export function IconButton({ icon: Icon, label, ...button }: IconButtonProps): VNode {
  return (
    <button type="button" class="quiet" aria-label={label} title={label} {...button}>
      <Icon size={16} />
    </button>
  );
}
