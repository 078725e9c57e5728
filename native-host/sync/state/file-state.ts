import type { Stats } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE, SECOND } from '../../../shared/text/duration.ts';
import { digest } from '../../files/digest.ts';
import type { RemoteFile } from '../../remote/interface/file-system.ts';

export interface FileState extends RemoteFile {
  /** Changes when the file does. It is only ever compared with an earlier stamp of the same side. */
  readonly stamp: string;
  /** The end of the clock tick in which the file was written: until then an edit keeps the stamp. 0 if already past. */
  stableAt: number;

  /** The hash of the content, when it is known. */
  hash?: string;
}

const CLOCK_SLACK_MS = 50;
const LONGEST_WAIT_MS = SECOND + CLOCK_SLACK_MS;

export function localState({ size, mtimeMs: time, ctimeMs, mode }: Stats): FileState {
  // The ctime reveals an edit that put the modification time back.
  const stamp = [time, ctimeMs].map((ms) => Math.round(ms * 1000).toString(36)).join('.');
  const precisionMs = ctimeMs % 10 === 0 && time % SECOND === 0 ? 2 * SECOND : 20;
  return { size, time, precisionMs, stamp, stableAt: stableAtOf(time, precisionMs), mode: mode & 0o777 };
}

export function remoteState({ size, time, precisionMs, mode, checksum }: RemoteFile): FileState {
  if (checksum) return { size, time, precisionMs, mode, stamp: digest(checksum), stableAt: 0 };
  const stamp = time === undefined ? '' : (time / SECOND).toString(36);
  const stableAt = precisionMs > MINUTE ? 0 : stableAtOf(time ?? 0, precisionMs + CLOCK_SLACK_MS);
  return { size, time, precisionMs, mode, stamp, stableAt };
}

/** When the tick of `time` ends by our clock. The server's may be a little ahead, and off by any quarter of an hour. */
function stableAtOf(time: number, span: number): number {
  const now = Date.now();
  if (Math.abs(now - time) > 15 * HOUR) return 0;
  const zone = 15 * MINUTE;
  const settled = time + Math.round((now - time) / zone) * zone + span;
  return settled > now && settled < now + span + 2 * SECOND ? settled : 0;
}

/** Waits until `stableAt` if that is within a second, which is cheaper than comparing the content in the next run. */
export async function waitIfSoon(stableAt: number): Promise<boolean> {
  const wait = stableAt - Date.now();
  if (wait >= 0 && wait <= LONGEST_WAIT_MS) await sleep(wait + 2);
  return wait <= LONGEST_WAIT_MS;
}

/** Call it before reading the file, so that the content read belongs to the stamp. */
export async function waitForStableStamp(file: FileState): Promise<void> {
  if (file.stableAt && (await waitIfSoon(file.stableAt))) file.stableAt = 0;
}

/** The stamp to remember: none if it might miss an edit, so that the next run looks at the content. */
export function trustedStamp({ stamp, stableAt }: FileState, earlier?: string): string {
  return stableAt && stamp !== earlier ? '' : stamp;
}

/** Whether a remote file, or the lack of one, is still as the scan found it. */
export function isAsScanned(now: RemoteFile | undefined, scanned: RemoteFile | undefined): boolean {
  if (!now || !scanned) return !now && !scanned;
  return (
    now.size === scanned.size &&
    (now.time === undefined || now.precisionMs !== scanned.precisionMs || now.time === scanned.time)
  );
}
