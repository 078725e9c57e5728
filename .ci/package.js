// Zips the built extensions for the stores, into dist/, and the source that Mozilla's reviewers build them from.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

for (const browser of ['chromium', 'firefox']) {
  const folder = join('dist', browser);
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  const files = Object.fromEntries(names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name))]));
  // The Chrome Web Store gives an extension its own key, and refuses one that brings another.
  const { key: _key, ...manifest } = JSON.parse(files['manifest.json']);
  files['manifest.json'] = Buffer.from(JSON.stringify(manifest, undefined, 2));
  const zip = join('dist', `sitewake-${version}-${browser}.zip`);
  writeFileSync(zip, zipSync({ ...files, LICENSE: readFileSync('LICENSE') }, { level: 9 }));
  console.log(zip);
}

const source = join('dist', `sitewake-${version}-source.zip`);
const tracked = execFileSync('git', ['ls-files', '-z'], { encoding: 'utf8' }).split('\0').filter(Boolean);
writeFileSync(source, zipSync(Object.fromEntries(tracked.map((name) => [name, readFileSync(name)]))));
console.log(source);
