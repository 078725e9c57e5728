import type { Command } from 'commander';
import { serveBrowser } from '../../messaging/serve-browser.ts';

export function define(command: Command): void {
  command.description('speak native messaging on standard input and output, for a browser').action(serveBrowser);
}
