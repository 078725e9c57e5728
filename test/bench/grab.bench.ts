import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { SITEWAKE, start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { DOCS } from './debian-docs.ts';
import { race, report } from './measure.ts';
import { startNginx } from './nginx.ts';

/** Like a news page: 70 pictures and 10 scripts of 30 kB each. */
function gallery() {
  const names = Array.from({ length: 80 }, (_, index) => (index < 70 ? `${index}.jpg` : `${index}.js`));
  const tags = names.map((name) => (name.endsWith('.js') ? `<script src="${name}"></script>` : `<img src="${name}">`));
  const files = names.map((name) => [name, randomBytes(15_000).toString('hex')]);
  return scratch({ 'index.html': tags.join('\n'), ...Object.fromEntries(files) });
}

export default async function () {
  for (const [what, root, path, target] of [
    ['a page of 81 files', gallery(), '/index.html', { atLeast: 2 }],
    // Its style sheets import each other, which makes eight round trips in a row: about half of wget's whole time.
    ["Python's stdtypes.html", DOCS.python, '/library/stdtypes.html', {}],
  ]) {
    const nginx = await startNginx(root, { rttMs: 40 });
    const saved = {};
    const saving =
      (name: string, program: string, ...args: string[]) =>
      async () => {
        const cwd = scratch();
        await start(program, [...args, nginx.url(path)], { cwd });
        saved[name] = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((each) => each.isFile()).length;
      };
    const ms = await race(
      {
        grab: saving('grab', process.execPath, SITEWAKE, 'grab'),
        single: saving('single', process.execPath, SITEWAKE, 'grab', '--single-file'),
        wget: saving('wget', 'wget', '-q', '-p', '-k', '-E'),
        wget2: saving('wget2', 'wget2', '-q', '-p', '-k', '-E'),
      },
      5,
    );
    await nginx.stop();
    report(`grab, ${what}, 40 ms away`, ms.grab, 'ms');
    report('  with --single-file', ms.single, 'ms');
    report('  speed against wget -p', ms.wget / ms.grab, '×', target);
    report('  speed against wget2 -p', ms.wget2 / ms.grab, '×', { atLeast: 1 });
    report('  files beyond those of wget2', saved.grab - saved.wget2, 'files', { atLeast: 0 });
    report('  files beyond those of wget', saved.grab - saved.wget, 'files', { atLeast: 0 });
  }
}
