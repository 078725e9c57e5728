import './link-report.css';
import { Download, Globe, RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { originOf } from '../../../../shared/crawl/scope.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { FAULT_KINDS, type FaultKind, failedAddresses } from '../../../../shared/map/report/faults.ts';
import { isUnfinished, type LinkReport, linkReportOf, UNFINISHED } from '../../../../shared/map/report/link-report.ts';
import { rowsOf } from '../../../../shared/map/report/rows.ts';
import { REPORT_FORMATS, writeReport } from '../../../../shared/map/report/write-report.ts';
import { destination, type MapPage } from '../../../../shared/map/site-map.ts';
import { count } from '../../../../shared/text/format.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { saveFile } from '../../../ui/files.ts';
import { Notice } from '../../../ui/notice.tsx';
import { askForEverySite } from '../crawl/access.ts';
import { checkAgain, ignoredCount, mapPages, stages } from '../crawl/session.ts';
import { FaultTable } from './fault-table.tsx';

const NO_PERMISSION = 'Without access to all sites, links to them cannot be checked.';

interface LinkReportProps {
  /** Shows the page at this index on the map. */
  onVisit(index: number): void;
  onClose(): void;
}

export function LinkReportDialog({ onVisit, onClose }: LinkReportProps): VNode {
  const pages = mapPages.value;
  const ignored = ignoredCount.value;
  const report = useMemo(() => linkReportOf(pages, ignored), [pages, ignored]);
  const [chosen, setChosen] = useState<FaultKind>();
  const kinds = groupBy(report.faults, ({ kind }) => kind);
  const shown = kinds.find(([{ kind }]) => kind === chosen);
  const rows = useMemo(() => rowsOf(shown ?? report.faults), [report, chosen]);
  const isRunning = stages.value !== undefined;
  return (
    <Dialog title="Link report" onClose={onClose}>
      <p class="muted" role="status">
        {isRunning ? `Checking… ${report.summary}` : report.summary}
      </p>
      <Actions pages={pages} report={report} isRunning={isRunning} />
      {kinds.length > 1 && (
        <fieldset class="row fault-kinds" aria-label="Show only">
          {kinds.map(({ 0: { kind }, length }) => (
            <Button
              key={kind}
              label={`${FAULT_KINDS[kind]} ${length.toLocaleString()}`}
              class="quiet"
              aria-pressed={kind === chosen}
              onClick={() => setChosen(kind === chosen ? undefined : kind)}
            />
          ))}
        </fieldset>
      )}
      {rows.length > 0 ? (
        <FaultTable rows={rows} start={report.start} onVisit={onVisit} />
      ) : (
        <p class="no-faults">
          {isRunning ? 'Nothing is wrong so far.' : 'Nothing is wrong with the links that were checked.'}
        </p>
      )}
    </Dialog>
  );
}

interface ActionsProps {
  readonly pages: readonly MapPage[];
  readonly report: LinkReport;
  readonly isRunning: boolean;
}

function Actions({ pages, report, isRunning }: ActionsProps): VNode {
  const [error, setError] = useState('');
  const failed = useMemo(() => (isRunning ? [] : failedAddresses(pages)), [pages, isRunning]);
  const outside = useMemo(() => (isRunning ? [] : outsideAddresses(pages)), [pages, isRunning]);
  const { hostname } = new URL(report.start);
  const attempt = (work: () => Promise<void>) => (): Promise<void> => {
    setError('');
    return work().catch((cause) => setError(messageOf(cause)));
  };
  async function checkOutside(): Promise<void> {
    if (await askForEverySite()) await checkAgain(outside);
    else setError(NO_PERMISSION);
  }
  return (
    <>
      <div class="row report-actions">
        <Button
          icon={RotateCw}
          label="Check again"
          title="Ask only for what failed"
          aria-disabled={failed.length === 0}
          onClick={attempt(async () => (failed.length > 0 ? checkAgain(failed) : undefined))}
        />
        {outside.length > 0 && (
          <Button
            icon={Globe}
            label={`Check ${count(outside.length, 'outside link')}`}
            onClick={attempt(checkOutside)}
          />
        )}
        <span class="grow" />
        {REPORT_FORMATS.map((format) => (
          <Button
            key={format}
            icon={Download}
            label={format.toUpperCase()}
            aria-label={`Save as ${format.toUpperCase()}`}
            class="quiet"
            onClick={() => saveFile(`${hostname}-links.${format}`, writeReport(report, format))}
          />
        ))}
      </div>
      <Notice tone="warn" role="status" text={error || (!isRunning && isUnfinished(pages) ? UNFINISHED : '')} />
    </>
  );
}

/** What has not been asked for because it is on another site. */
function outsideAddresses(pages: readonly MapPage[]): string[] {
  const home = originOf(pages[destination(pages, 0)]?.url ?? '');
  return pages.flatMap(({ url, state, problem }) =>
    state === 'unread' && !problem && originOf(url) !== home ? url : [],
  );
}
