import type { Command } from 'commander';
import { checkup } from '../actions/doctor.ts';
import { say } from '../output/print.ts';

export function define(command: Command): void {
  command.action(async () => {
    for (const { verdict, text, fix } of await checkup()) {
      say(`${verdict.padEnd(6)} ${text}${fix ? `\n       ${fix}` : ''}`);
      if (verdict === 'fault') process.exitCode = 1;
    }
  });
}
