import type { LucideIcon } from 'lucide-preact';
import type { ButtonHTMLAttributes, VNode } from 'preact';

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  readonly label: string | VNode;
  readonly icon?: LucideIcon;
  readonly iconSize?: number;
}

/** Unlike a bare `<button>`, it submits a form only with `type="submit"`. */
export function Button({ label, icon: Icon, iconSize = 16, ...button }: ButtonProps): VNode {
  return (
    <button type="button" {...button}>
      {Icon && <Icon size={iconSize} />}
      {label}
    </button>
  );
}

/** Shows only its icon. The label is its tooltip and its name for screen readers. */
export function IconButton({ label, ...button }: ButtonProps & { label: string; icon: LucideIcon }): VNode {
  return <Button label="" class="quiet" aria-label={label} title={label} {...button} />;
}

/** A toolbar's button, whose label gives way in a narrow window. */
export function ToolButton({ label, ...button }: ButtonProps): VNode {
  return <Button label={<span class="wide-only">{label}</span>} class="quiet" {...button} />;
}
