import type { Command } from 'commander';
import { checkInstallation } from '../actions/doctor.ts';
import { printLine } from '../output/print.ts';

export function define(command: Command): void {
  command.action(async () => {
    for (const { verdict, text, fix } of await checkInstallation()) {
      printLine(`${verdict.padEnd(6)} ${text}${fix ? `\n       ${fix}` : ''}`);
      if (verdict === 'fault') process.exitCode = 1;
    }
  });
}
