import { readFile } from 'node:fs/promises';
import type { Connection } from 'puppeteer-core/internal/cdp/Connection.js';
import { LIMITS } from '../../shared/limits.ts';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';

/**
 * Ends each tab's process that is over the limit, which fails that page alone. V8's own limit does not count buffers,
 * pictures or elements. Only Linux tells the size this cheaply.
 */
export async function endOversizedTabs(connection: Connection): Promise<void> {
  if (process.platform !== 'linux') return;
  const { processInfo } = await connection.send('SystemInfo.getProcessInfo');
  for (const { id, type } of processInfo) {
    if (type !== 'renderer') continue;
    const status = await readFile(`/proc/${id}/status`, 'latin1').catch(() => '');
    const bytes = Number(/^RssAnon:\s*(\d+)/m.exec(status)?.[1]) * 1024;
    if (bytes > LIMITS.drawnPageBytes && (await isOurs(id))) tryOrUndefined(() => process.kill(id, 'SIGKILL'));
  }
}

/** A browser in a container of its own, such as a Flatpak, gives ids that mean other processes here. */
async function isOurs(pid: number): Promise<boolean> {
  const status = await readFile(`/proc/${pid}/status`, 'latin1').catch(() => '');
  const parent = Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]);
  return parent === process.pid || (parent > 1 && isOurs(parent));
}
