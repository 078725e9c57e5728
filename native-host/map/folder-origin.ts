/** Stands for a folder's site where `--base` gives none. No request goes there, and reports leave it out. */
export const FOLDER_ORIGIN = 'http://folder.localhost';
