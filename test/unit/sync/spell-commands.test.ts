import { expect, test } from 'vitest';
import { spellCommands } from '../../../shared/text/command.ts';

test.each([
  [`Run: sitewake allow '/home/my sitewake notes'`, `Run: node $& allow '/home/my sitewake notes'`],
  [`The server's key is new. Run "sitewake doctor".`, `The server's key is new. Run "node $& doctor".`],
  ['The log is in /data/sitewake now, as Sitewake says.', 'The log is in /data/sitewake now, as Sitewake says.'],
])('in %s only the command is spelled anew', (text, spelled) => {
  expect(spellCommands(text, 'node $&')).toBe(spelled);
});

test('without a host, a command says where it works', () => {
  expect(spellCommands('Run "sitewake install".', undefined)).toMatch(/"node dist\/host\/sitewake.js install".*folder/);
});
