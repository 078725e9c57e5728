import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const PACKAGE_FOLDER = /^\0?(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\//;

/** What a licence asks for, and the package's own files leave out. TypeScript's licence is the plain Apache text. */
const ADDED_NOTICES: Readonly<Record<string, string>> = {
  'ical.js': 'Its source, which is used unchanged, is at https://github.com/kewisch/ical.js.',
  unpdf: `It holds PDF.js, copyright Mozilla Foundation, under this licence:\n\n${readFileSync('node_modules/typescript/LICENSE', 'utf8').trim()}`,
};

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  // Some packages, such as ssh2, still use npm's older field.
  const { name, version, license = manifest.licenses?.[0]?.type } = manifest;
  if (/GPL/.test(license) && !/ OR /.test(license)) throw new Error(`${name} is under the GPL and cannot be bundled.`);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`## ${name} ${version} (${license})`, ...texts, ADDED_NOTICES[name] ?? []].flat().join('\n\n');
}

/**
 * Ships the licence notices of bundled libraries as one file. Vite's `build.license` misses workers and content
 * scripts, which are builds of their own. So every build takes `collect`, and the outermost one takes `write` too.
 */
export function licenceNotices() {
  const folders = new Set<string>();
  const collect = (): Plugin => ({
    name: 'sitewake-collect-notices',
    renderChunk(_code, { moduleIds }) {
      for (const id of moduleIds) {
        const folder = PACKAGE_FOLDER.exec(id.replaceAll('\\', '/'))?.[1];
        if (folder) folders.add(folder);
      }
    },
  });
  const write = (): Plugin => ({
    name: 'sitewake-write-notices',
    generateBundle() {
      const notices = [...new Set([...folders].map(noticeOf))].sort();
      const source = `${['# Libraries in this bundle', ...notices].join('\n\n')}\n`;
      this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.md', source });
    },
  });
  return { collect, write };
}
