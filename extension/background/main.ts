// Listeners must be in place by the end of this first turn, or the browser will not wake the background for them.
import './core/pending-call.ts';

import.meta.glob('./*/feature.ts', { eager: true });
