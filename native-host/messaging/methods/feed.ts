import { join } from 'node:path';
import { FEED_NAME } from '../../../shared/delivery/message.ts';
import { LIBRARY_FOLDER } from '../../files/folders.ts';
import { addToFeed } from '../../notify/feed-file.ts';
import type { AreaHandlers } from '../handler.ts';

export const handlers: AreaHandlers<'feed'> = {
  'feed.add': ({ alert }) => addToFeed(join(LIBRARY_FOLDER, FEED_NAME), [alert]),
};
