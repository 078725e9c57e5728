import { listenAsBackground } from '../../storage/announce.ts';
import { serve } from './serve.ts';

serve('announce', listenAsBackground());
