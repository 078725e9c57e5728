import { homedir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';

const paths = envPaths('sitewake', { suffix: '' });

/** Files that users edit. */
export const CONFIG_FOLDER: string = paths.config;
/** What Sitewake keeps for itself: jobs, stores, the trash, the browser profile. */
export const DATA_FOLDER: string = paths.data;
/** Where jobs from the browser put their files. */
export const LIBRARY_FOLDER: string = join(homedir(), 'Sitewake');
