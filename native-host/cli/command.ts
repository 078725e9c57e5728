import type { Command } from 'commander';

/** A file in `commands/`, named for its command and loaded only when that is called. */
export interface CommandFile {
  /** Adds arguments, options and the action, which sets `process.exitCode` when that is not 0. */
  define(command: Command): void;
  /** The exit status of a wrong call or a thrown error, when it is not 2. */
  readonly troubleStatus?: number;
}

/** In the order of the help. */
export const SUMMARIES: Readonly<Record<string, string>> = {
  diff: 'show what changed between two saved pages',
  watch: 'check the pages of a url.list for changes',
  pluck: 'build a page from pieces of other pages',
  mirror: 'copy a site for offline use, or update the copy',
  grab: 'save one page with its images and styles',
  serve: 'show a mirrored site on this computer',
  sync: 'sync a folder with an FTP server',
  trash: 'list or restore what a sync or mirror replaced',
  run: 'run the blocks of a WEBUTIL.INI',
  map: "map a site's links and find the broken ones",
  jobs: 'list saved mirror and sync jobs, or run those that are due',
  open: 'open a browser with Sitewake ready to use',
  install: 'register the host with your browsers',
  uninstall: 'undo install, keeping your data',
  doctor: 'check the installation and name the fix for each fault',
  allow: 'let jobs from the browser use a folder',
};
