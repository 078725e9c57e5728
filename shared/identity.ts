import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Follows from the public key in manifest.json. */
export const CHROMIUM_EXTENSION_ID = 'njpbbkckgnbkogcgiicnohgpafpjgbpa';
export const FIREFOX_EXTENSION_ID = 'sitewake@sitewake';
export const HOST_NAME = 'sitewake';
