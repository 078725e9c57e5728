import type { VNode } from 'preact';
import { Button, type ButtonProps } from './button.tsx';

/** Shows only its icon. The label is its tooltip and its name for screen readers. */
export function IconButton({ label, ...button }: ButtonProps & Required<Pick<ButtonProps, 'icon'>>): VNode {
  return <Button label="" class="quiet" aria-label={label} title={label} {...button} />;
}
