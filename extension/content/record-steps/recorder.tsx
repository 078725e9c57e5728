import { render } from 'preact';
import { recorderService } from '../../messages/services.ts';
import { Button } from '../../ui/controls/button.tsx';
import styles from '../overlay/overlay.css?inline';
import { openOverlay } from '../overlay/overlay-host.ts';
import { observeActions } from './observe-actions.ts';

/** Records what the user does, and lists it in a corner. `recorded` names the steps of the pages before. */
export function startRecorder(recorded: readonly string[]): void {
  const { host, root, signal, close } = openOverlay();
  // The page's scripts can reach the bar, and must not be able to work it.
  const byUser = (run: () => unknown) => (event: Event) => event.isTrusted && run();
  const end = (tell: (params: undefined) => Promise<void>): Promise<void> => tell(undefined).finally(close);

  function show(names: readonly string[]): void {
    render(
      <>
        <style>{styles.replaceAll(':root', ':host')}</style>
        <section class="bar recorder stack" aria-label="Sitewake records steps">
          <h2>Recording steps</h2>
          {names.length === 0 && <p class="hint">Click, type and choose until the page shows what you want watched.</p>}
          <ol aria-live="polite" hidden={names.length === 0}>
            {names.map((name, index) => (
              <li key={index}>{name}</li>
            ))}
          </ol>
          <div class="row">
            <Button
              label="Undo"
              class="quiet"
              disabled={names.length === 0}
              onClick={byUser(() => recorderService.undo(undefined).then(show))}
            />
            <span class="grow" />
            <Button label="Cancel" onClick={byUser(() => end(recorderService.cancel))} />
            <Button label="Done" class="primary" onClick={byUser(() => end(recorderService.finish))} />
          </div>
        </section>
      </>,
      root,
    );
  }

  show(recorded);
  observeActions(host, signal, (action) => void recorderService.add(action).then(show, close));
}
