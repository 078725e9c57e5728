import { chmodSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vite';
import { licenceNotices } from './vite.notices.ts';

const notices = licenceNotices();

/** The library reads these Asian charset tables only when a page needs them, which bundling would undo. */
const CHARSET_TABLES = 'multi-byte.encodings.json';
const UNDICI_AGENT_ONLY = "export { default as Agent } from './lib/dispatcher/agent.js';";
/** Without its server, key generator and HTTP agents. */
const SSH2_CLIENT_ONLY = `const { BaseAgent, createAgent } = require('./agent.js');
const { parseKey } = require('./protocol/keyParser.js');
module.exports = { BaseAgent, createAgent, Client: require('./client.js'), utils: { parseKey } };`;
/** ssh2 does without its native addons, and the command must be the same on every machine. */
const NATIVE_ADDONS = /^cpu-features$|sshcrypto\.node$/;

// CommonJS, because Node's module loader alone would use up half of the start-up budget.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  // The extension may not compile WebAssembly, but Node can, and Node 20 prints a warning about the asm.js build.
  resolve: { alias: { 'es-module-lexer/minimal/js': 'es-module-lexer/minimal' } },
  ssr: { noExternal: true, external: ['jsdom'] },
  plugins: [
    {
      name: 'sitewake-command',
      enforce: 'pre',
      resolveId: (id) => (id === `./${CHARSET_TABLES}` ? { id, external: true } : undefined),
      // undici's entry is CommonJS, which cannot be tree-shaken. Loading its fetch, WebSocket and mocks would add 45 ms to
      // every command that makes a request.
      load: (id) => (/[\\/]undici[\\/]index\.js$/.test(id) ? UNDICI_AGENT_ONLY : undefined),
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
        const source = readFileSync(`node_modules/@exodus/bytes/fallback/${CHARSET_TABLES}`);
        this.emitFile({ type: 'asset', fileName: CHARSET_TABLES, source });
      },
      writeBundle: () => chmodSync('dist/host/sitewake.js', 0o755),
    },
    {
      name: 'sitewake-ssh2',
      enforce: 'pre',
      resolveId: (id) => (NATIVE_ADDONS.test(id) ? '\0no-addon.cjs' : undefined),
      load(id) {
        if (id === '\0no-addon.cjs') return 'module.exports = undefined;';
        return /[\\/]ssh2[\\/]lib[\\/]index\.js$/.test(id) ? SSH2_CLIENT_ONLY : undefined;
      },
    },
    notices.collect(),
    notices.write(),
  ],
  build: {
    ssr: true,
    ssrEmitAssets: true,
    target: 'node20',
    // Less to read at each start.
    minify: true,
    outDir: 'dist/host',
    rolldownOptions: {
      makeAbsoluteExternalsRelative: false,
      input: {
        sitewake: 'native-host/main.ts',
        'pdf-worker': 'native-host/pdf/worker.ts',
        'large-check': 'native-host/watch/large-check/main.ts',
      },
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
