import type { VNode } from 'preact';
import { withTypedCommand } from './typed-command.ts';

interface NoticeProps {
  /** Without it, nothing is shown. */
  readonly text?: string;
  readonly tone?: string;
  readonly role?: 'alert' | 'status';
}

export function Notice({ text, tone = '', role }: NoticeProps): VNode | null {
  if (!text) return null;
  return (
    <p class={`notice ${tone}`} role={role}>
      {withTypedCommand(text)}
    </p>
  );
}
