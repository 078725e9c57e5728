import type { VNode } from 'preact';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { type HistoryCap, roomForSheets, trimHistory } from '../../../shared/watch/history.ts';
import { database } from '../../storage/database.ts';
import type { StoredSetting } from '../../storage/setting.ts';
import { storedBytes, trimHistories, WATCHES, write } from '../../storage/watch/histories.ts';
import { changeNotifications, historyCap, liveHighlights } from '../../storage/watch/settings.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox, Field, Select } from '../../ui/controls/field.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { discardWithUndo } from '../../ui/watch/actions.ts';

const CAPS = [
  { key: 'versions', label: 'Versions kept for each watch', choices: [5, 10, 30, 100, 500], show: String },
  {
    key: 'bytes',
    label: 'Space for each watch',
    choices: [1, 5, 20, 100, 500].map((mb) => mb << 20),
    show: formatBytes,
  },
] as const;

function Switch({ label, setting }: { label: string; setting: StoredSetting<boolean> }): VNode {
  return <Checkbox label={label} checked={useLoaded(['settings'], setting.get) ?? true} onChange={setting.set} />;
}

function History({ cap }: { cap: HistoryCap }): VNode {
  const histories = useLoaded([WATCHES], async () => (await database()).getAll('histories')) ?? [];
  const space = histories.reduce((sum, history) => sum + storedBytes(history), 0);
  const versions = histories.reduce((sum, history) => sum + history.versions.length, 0);
  const over = histories.filter(
    (history) =>
      trimHistory(history, cap).versions.length < history.versions.length ||
      (history.sheetBytes ?? 0) > roomForSheets(history, cap),
  );
  const trim = (): unknown =>
    trimHistories(
      over.map(({ id }) => id),
      cap,
    );
  return (
    <>
      <div class="row" style={{ columnGap: '24px' }}>
        {CAPS.map(({ key, label, choices, show }) => (
          <Field key={key} label={label}>
            <Select
              value={cap[key]}
              options={choices.map((choice) => [choice, show(choice)])}
              onChange={(limit) => historyCap.set({ ...cap, [key]: limit })}
            />
          </Field>
        ))}
      </div>
      <div class="row">
        <p class="hint">
          History takes {formatBytes(space)} for {count(versions, 'version')}. The version that you last read and the
          newest always stay.
        </p>
        {over.length > 0 && <Button label="Drop the older versions now" onClick={trim} />}
      </div>
    </>
  );
}

function Outbox(): VNode | null {
  const waiting = useLoaded([WATCHES], async () => (await database()).count('outbox'));
  const retry = (): unknown =>
    write(async (tx) => {
      for await (const cursor of tx.objectStore('outbox')) await cursor.update({ ...cursor.value, dueAt: 0 });
    });
  if (!waiting) return null;
  return (
    <div class="row notice warn">
      <p class="grow">The outbox holds {count(waiting, 'alert')}, which Sitewake keeps trying to send.</p>
      <Button label="Try now" onClick={retry} />
      <Button label="Discard" onClick={() => discardWithUndo()} />
    </div>
  );
}

export function WatchingSection(): VNode {
  const cap = useLoaded(['settings'], historyCap.get);
  return (
    <>
      <Switch label="Show a notification when a page changes" setting={changeNotifications} />
      <Switch label="On a watched page, highlight what is new since my last visit" setting={liveHighlights} />
      {cap && <History cap={cap} />}
      <Outbox />
    </>
  );
}
