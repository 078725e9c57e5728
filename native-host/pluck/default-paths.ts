import { join } from 'node:path';
import { CONFIG_FOLDER, DATA_FOLDER } from '../files/folders.ts';

export const CONFIG_FILE: string = join(CONFIG_FOLDER, 'webpluck.conf');
export const TEMPLATE_FILE: string = join(CONFIG_FOLDER, 'template.html');
export const STORE_FOLDER: string = join(DATA_FOLDER, 'pluck');
