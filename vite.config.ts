import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { crx } from '@crxjs/vite-plugin';
import { Resvg } from '@resvg/resvg-js';
import { build, defineConfig, type Plugin, type Rolldown } from 'vite';
import manifest from './manifest.json' with { type: 'json' };
import { FIREFOX_EXTENSION_ID, VERSION } from './shared/identity.ts';
import { licenceNotices } from './vite.notices.ts';

const notices = licenceNotices();

function firefoxManifest() {
  const { key: _key, minimum_chrome_version: _minimum, ...common } = manifest;
  return {
    ...common,
    // Otherwise the button and its badge are hidden in the menu of extensions.
    action: { ...manifest.action, default_area: 'navbar' },
    background: { scripts: [manifest.background.service_worker], type: 'module' },
    permissions: manifest.permissions.filter((name) => name !== 'offscreen'),
    // Chromium keeps these two for its tab groups, and so gives them to no extension.
    commands: {
      ...manifest.commands,
      'watch-page': { ...manifest.commands['watch-page'], suggested_key: { default: 'Alt+Shift+W' } },
      'open-changes': { ...manifest.commands['open-changes'], suggested_key: { default: 'Alt+Shift+C' } },
    },
    browser_specific_settings: {
      gecko: {
        id: FIREFOX_EXTENSION_ID,
        strict_min_version: '142.0',
        // Mozilla counts all that leaves the browser, also for the user's own host, mail server or webhook.
        data_collection_permissions: {
          required: ['authenticationInfo', 'browsingActivity', 'personallyIdentifyingInfo', 'websiteContent'],
        },
      },
    },
  };
}

/** Icons and content scripts. The latter bypass crxjs, which would let every site detect them. */
function staticFiles(folder: string): Plugin {
  return {
    name: 'sitewake-static-files',
    async buildStart() {
      mkdirSync(`${folder}/icons`, { recursive: true });
      for (const [size, file] of Object.entries(manifest.icons)) {
        const icon = new Resvg(readFileSync('extension/icon.svg'), {
          fitTo: { mode: 'width', value: Number(size) },
          font: { loadSystemFonts: false },
        });
        writeFileSync(`${folder}/${file}`, icon.render().asPng());
      }
      for (const [name, entry] of foldersWith('extension/content', 'main.ts')) {
        await build({
          configFile: false,
          logLevel: 'warn',
          publicDir: false,
          plugins: [staticFormats({ htmlOnly: true }), notices.collect()],
          build: {
            outDir: `${folder}/content`,
            emptyOutDir: false,
            lib: { entry, name: 'sitewake', formats: ['iife'], fileName: () => `${name}.js` },
          },
        });
      }
    },
    closeBundle: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/**
 * Chromium's background worker has no `import()`, so the table of formats gets static imports. Content scripts
 * meet only HTML, so they are spared the other formats' libraries.
 */
function staticFormats({ htmlOnly = false } = {}): Plugin {
  return {
    name: 'sitewake-static-formats',
    enforce: 'pre',
    transform(code, id) {
      if (!id.endsWith('shared/formats/convert.ts')) return;
      let imports = '';
      const table = code.replace(/import\(('.+?')\)/g, (_call, file, offset) => {
        if (htmlOnly && file !== "'./html.ts'") return '({ convert() {} })';
        imports += `import * as format${offset} from ${file};`;
        return `format${offset}`;
      });
      return imports + table;
    },
  };
}

function foldersWith(parent: string, file: string): [name: string, path: string][] {
  return readdirSync(parent)
    .map((name): [string, string] => [name, `${parent}/${name}/${file}`])
    .filter(([, path]) => existsSync(path));
}

/**
 * Left alone, the bundler cuts the popup, the app and its first two screens into sixty files, each a request. They go
 * into two: `core`, which the background loads too, and `ui`, which needs a DOM.
 */
function startChunk(id: string, graph: Rolldown.ChunkingContext): string | null {
  const importers = new Set([id]);
  for (const each of importers)
    for (const importer of graph.getModuleInfo(each)?.importers ?? []) importers.add(importer);
  if (/extension\/(app|popup)\/(main\.tsx|index\.html)$/.test(id)) return null;
  const isUnder = (entry: RegExp) => [...importers].some((importer) => entry.test(importer));
  if (!isUnder(/extension\/((app|popup)\/main|app\/(changes|watches)\/screen)\.tsx$/)) return null;
  return isUnder(/extension\/background\/main\.ts$/) ? 'core' : 'ui';
}

export default defineConfig(({ mode }) => {
  const firefox = mode === 'firefox';
  const publicDir = `dist/static-${mode}`;
  return {
    publicDir,
    logLevel: 'warn',
    plugins: [
      staticFiles(publicDir),
      staticFormats(),
      crx({
        manifest: { ...(firefox ? firefoxManifest() : manifest), version: VERSION },
        browser: firefox ? 'firefox' : 'chrome',
      }),
      notices.collect(),
      notices.write(),
    ],
    worker: { plugins: () => [staticFormats(), notices.collect()] },
    build: {
      outDir: `dist/${mode}`,
      modulePreload: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        input: Object.fromEntries(foldersWith('extension', 'index.html')),
        output: { codeSplitting: { groups: [{ name: startChunk, debugName: 'start' }] } },
      },
    },
  };
});
