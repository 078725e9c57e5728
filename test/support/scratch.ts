import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

// Under vitest, global-setup.ts has pointed the temporary folder at one that it removes.
const root = mkdtempSync(join(tmpdir(), 'sw-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** A new folder that holds `files`, and is removed when the run ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(root, 't'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/**
 * An environment whose home is `home`, so that nothing of the user's is read or written. The machine's extra
 * certificates go too: reading them triples the time that Node takes to start.
 */
export function environmentAt(home: string): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(XDG_|SITEWAKE_|SSH_|WEBUTIL$|NODE_EXTRA_CA_CERTS$)|_proxy$/i.test(name),
  );
  return { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home };
}
