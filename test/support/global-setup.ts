import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Test workers are killed rather than ended, so their scratch folders are cleared from here. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'sitewake-'));
  chmodSync(folder, 0o755);
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
