import { type Command, Option } from 'commander';
import type { GrabOptions } from '../actions/grab.ts';

export function define(command: Command): void {
  command
    .argument('<url>', 'the page')
    .option('-o, --stem <stem>', 'save as STEM.html, STEM_1.png and so on (default: from the address)')
    .addOption(new Option('-r, --raw', 'save the page alone, as it is served').conflicts('singleFile'))
    .option('--single-file', 'put all that the page needs inside one HTML file')
    .option('-v, --verbose', 'name each file; twice, also show the conversation', (_, level: number) => level + 1, 0)
    .option('--proxy <address>', 'as in proxy.example.org:8080')
    .option('--config <file>', "webget's file of proxy settings")
    .option('--cookies <file>', 'a cookies.txt to start with')
    .option('--json', 'print the summary as JSON')
    .action(async (url: string, options: GrabOptions) => {
      await (await import('../actions/grab.ts')).grabAction(url, options);
    });
}
