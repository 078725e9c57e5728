// Zips the built extensions for the stores, into dist/.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';

for (const browser of ['chromium', 'firefox']) {
  const folder = join('dist', browser);
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  const files = Object.fromEntries(names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name))]));
  // The Chrome Web Store gives an extension its own key, and refuses one that brings another.
  const { key: _key, ...manifest } = JSON.parse(files['manifest.json']);
  files['manifest.json'] = Buffer.from(JSON.stringify(manifest, undefined, 2));
  const zip = join('dist', `sitewake-${manifest.version}-${browser}.zip`);
  writeFileSync(zip, zipSync({ ...files, LICENSE: readFileSync('LICENSE') }, { level: 9 }));
  console.log(zip);
}
