import { signal } from '@preact/signals';
import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { messageOf } from '../../shared/trouble.ts';
import { IconButton } from './controls/button.tsx';
import { withTypedCommand } from './typed-command.ts';

interface Toast {
  readonly text: string;
  readonly failed?: boolean;
  readonly undo?: () => unknown;
  /** For an error: the route on which it was shown. */
  readonly route?: string;
}

const shown = signal<readonly Toast[]>([]);

function dismiss(toast: Toast): void {
  shown.value = shown.value.filter((other) => other !== toast);
}

function show(toast: Toast): void {
  shown.value = [...shown.value.filter((other) => other.undo || other.text !== toast.text).slice(-2), toast];
  if (!toast.failed) setTimeout(() => dismiss(toast), toast.undo ? 15_000 : 4000);
}

/** The errors that were on show when the user last pressed something. */
let seenErrors: readonly Toast[] = [];

function dismissSeenErrors(): void {
  for (const error of seenErrors.filter((each) => shown.value.includes(each))) dismiss(error);
}

// An error stays until the user moves on: to another screen, to another try, or to something that succeeds.
for (const type of ['pointerdown', 'keydown']) {
  addEventListener(
    type,
    () => {
      seenErrors = shown.value.filter(({ failed }) => failed);
    },
    true,
  );
}
addEventListener('submit', dismissSeenErrors, true);
addEventListener(
  'click',
  ({ target }) => (target as Element).closest('button:not(.toast *)') && dismissSeenErrors(),
  true,
);
addEventListener('hashchange', () => {
  for (const toast of shown.value) if (toast.failed && toast.route !== location.hash) dismiss(toast);
});

/** Says that something was done, with an Undo button when it can be taken back. */
export function toast(text: string, undo?: () => unknown): void {
  dismissSeenErrors();
  show({ text, undo });
}

export function showError(error: unknown): void {
  show({ text: messageOf(error), failed: true, route: location.hash });
}

// So an asynchronous event handler needs no try and catch to tell the user.
addEventListener('unhandledrejection', (event) => showError(event.reason));

function undo(toast: Toast): unknown {
  dismiss(toast);
  return toast.undo?.();
}

addEventListener('keydown', (event) => {
  const latest = shown.value.findLast((toast) => toast.undo);
  const isUndo = event.key === 'z' && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.defaultPrevented;
  // A text field has an undo of its own.
  if (!latest || !isUndo || (event.target as Element).matches(':read-write, dialog *')) return;
  event.preventDefault();
  void undo(latest);
});

export function Toasts(): VNode {
  const stack = useRef<HTMLDivElement>(null);
  // Shown anew, it lies above a dialog that has opened since.
  useLayoutEffect(() => {
    if (shown.value.length === 0) return;
    if (document.querySelector(':modal')) stack.current?.togglePopover(false);
    stack.current?.togglePopover(true);
  }, [shown.value]);
  return (
    <div ref={stack} popover="manual" class="toasts stack" role="status">
      {shown.value.map((toast) => (
        <div key={toast} class={`toast notice ${toast.failed ? 'bad' : ''}`}>
          {withTypedCommand(toast.text)}
          {toast.undo && (
            <button type="button" onClick={() => undo(toast)}>
              Undo <kbd>{navigator.platform.startsWith('Mac') ? '⌘Z' : 'Ctrl+Z'}</kbd>
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
