import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../shared/trouble.ts';
import { Button, IconButton } from './controls/button.tsx';
import { Notice } from './notice.tsx';

interface DialogProps {
  readonly title: string;
  /** The main button. The dialog closes when `run` succeeds, and shows its error when not. */
  readonly submit?: { readonly label: string; run(): unknown };
  readonly autocomplete?: 'off';
  readonly children: ComponentChildren;
  onClose(): void;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, submit, autocomplete, children, onClose }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState('');
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('input, select, textarea')?.focus();
  }, []);
  const close = (): void => dialog.current?.close();

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    setBusy(true);
    try {
      await submit?.run();
      close();
    } catch (cause) {
      setError(messageOf(cause));
    }
    setBusy(false);
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="stack" autocomplete={autocomplete} onSubmit={onSubmit}>
        <div class="row">
          <h2 class="grow">{title}</h2>
          <IconButton icon={X} label="Close" onClick={close} />
        </div>
        {children}
        <Notice tone="bad" role="alert" text={error} />
        {submit && (
          <div class="row end">
            <Button label="Cancel" onClick={close} />
            <Button label={submit.label} type="submit" class="primary" disabled={busy} />
          </div>
        )}
      </form>
    </dialog>
  );
}
