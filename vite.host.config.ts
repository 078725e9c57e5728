import { chmodSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig } from 'vite';

const threads = readdirSync('native-host', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.thread.ts'))
  .map((file) => [basename(file, '.ts'), `native-host/${file}`]);

// CommonJS, because Node's module loader alone would use up half of the start-up budget.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  ssr: { noExternal: true, external: ['jsdom'] },
  plugins: [
    {
      name: 'sitewake-command',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
      },
      writeBundle: () => chmodSync('dist/host/sitewake.js', 0o755),
    },
  ],
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/host',
    rolldownOptions: {
      input: { sitewake: 'native-host/main.ts', ...Object.fromEntries(threads) },
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        comments: { legal: true, jsdoc: false, annotation: false },
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
      },
    },
  },
});
