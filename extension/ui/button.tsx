import type { LucideIcon } from 'lucide-preact';
import type { ButtonHTMLAttributes, VNode } from 'preact';

export interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  readonly label: string;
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
