import { groupBy } from '../../../shared/group-by.ts';
import { FAULT_KINDS, type Fault, type FaultKind } from '../../../shared/map/report/faults.ts';
import { isUnfinished, type LinkReport, UNFINISHED } from '../../../shared/map/report/link-report.ts';
import { FULL_MAP, type SiteMap } from '../../../shared/map/site-map.ts';
import { count } from '../../../shared/text/format.ts';
import { FOLDER_ORIGIN } from '../../map/folder-origin.ts';
import type { MapOutcome } from '../../map/run-map.ts';
import { printLine, warn } from './print.ts';

const MOST_LISTED = 5;
/** These say nothing against a link, and often come by the hundred with one cause. */
const DOUBTFUL: readonly FaultKind[] = ['blocked', 'unchecked', 'skipped'];

/** The pages of a folder that has no `--base` are shown by their paths. */
export function withFolderPaths<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value).replaceAll(FOLDER_ORIGIN, ''));
}

/** The pages that were asked for. Those of other sites appear only among the links. */
export function mapAsJson(map: SiteMap, { faults }: LinkReport): object {
  const asked = map.pages.filter(({ state, doubt }) => state === 'read' || state === 'broken' || doubt);
  return {
    pages: asked.map((page) => {
      const { url, status, title, shout, problem, doubt } = page;
      return { url, status, title, shout, problem, doubt, links: map.linksOf(page) };
    }),
    redirects: map.pages.flatMap((page) =>
      page.state === 'moved' ? { from: page.url, to: map.linksOf(page)[0] } : [],
    ),
    skipped: faults.flatMap(({ kind, url, problem }) => (kind === 'skipped' ? { url, problem } : [])),
    faults,
  };
}

function listed(lines: readonly string[]): string {
  const rest = lines.length - MOST_LISTED;
  const shown = rest > 0 ? [...lines.slice(0, MOST_LISTED), `and ${count(rest, 'more', 'more')}`] : lines;
  return shown.map((line) => `\n  ${line}`).join('');
}

/** The gravest come last, where a terminal still shows them. */
function describe(faults: readonly Fault[]): string[] {
  return groupBy(faults, ({ kind }) => kind)
    .reverse()
    .flatMap((ofKind) => {
      const [{ kind }] = ofKind;
      const name = `${FAULT_KINDS[kind]}: `;
      if (!DOUBTFUL.includes(kind)) return ofKind.map((fault) => name + describeFault(fault));
      return groupBy(ofKind, ({ problem }) => problem).map(
        (alike) => (kind === 'skipped' ? '' : name) + alike[0].problem + listed(alike.map(({ url }) => url)),
      );
    });
}

function describeFault({ url, problem, sources }: Fault): string {
  const lines = sources.map(
    ({ page, via, text }) => `linked from ${page}${via ? ` as ${via}` : ''}${text && ` (“${text}”)`}`,
  );
  return `${url}\n  ${problem}${listed(lines)}`;
}

/** Under `json` it goes to stderr. True when all is well. */
export function printMapReport(
  { map, ending }: MapOutcome,
  { faults, summary }: LinkReport,
  { json, strict }: { json?: boolean; strict?: boolean },
): boolean {
  const print = json ? warn : printLine;
  if (ending === 'failed') {
    const failed = map.pages.find(({ problem }) => problem);
    warn(`sitewake map: ${failed ? `Cannot map ${failed.url}. ${failed.problem}` : 'Stopped before a page was read.'}`);
    return false;
  }
  const shouts = new Set(map.pages.flatMap(({ shout }) => shout ?? []));
  for (const shout of shouts) print(`Shout: ${shout}`);
  for (const text of [...describe(faults), summary]) print(text);
  if (ending === 'full') warn(FULL_MAP);
  if (ending === 'interrupted')
    warn('Stopped, so the map is not complete. The same command carries on, and asks again for what may have changed.');
  else if (isUnfinished(map.pages)) warn(UNFINISHED);
  const fails = ({ kind }: Fault): boolean => (strict ? !DOUBTFUL.includes(kind) : kind === 'broken');
  return ending === 'complete' && !isUnfinished(map.pages) && !faults.some(fails);
}
