import type { Command } from 'commander';
import { portNumber } from '../../../shared/text/values.ts';
import { serveCopy } from '../../serve/copy-server.ts';
import { printLine, warn } from '../output/print.ts';

export function define(command: Command): void {
  command
    .argument('<dir>', 'the folder of a copy')
    .option('-p, --port <number>', 'the port to use (default: any free one)', portNumber)
    .action(async (folder: string, { port = 0 }: { port?: number }) => {
      const server = await serveCopy(folder, port);
      process.once('SIGINT', server.close).once('SIGTERM', server.close);
      warn(`Showing ${folder} on this computer alone. Open this address, and press Ctrl-C when you are done:`);
      printLine(server.urlOf(''));
    });
}
