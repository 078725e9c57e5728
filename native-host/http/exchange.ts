import type { ResponseHeaders } from './raw-response.ts';

/** A request as it goes out, with its secrets. */
export interface SentRequest {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Uint8Array;
}

/** Sees one response as it arrives: before decompression, and also when its body is not wanted. */
export interface ResponseObserver {
  chunk(bytes: Uint8Array): void;
  /** Called once. `status` is 0 when no response came. */
  end(status: number, headers: ResponseHeaders, isWhole: boolean): void;
}

export type ObserveExchange = (request: SentRequest) => ResponseObserver;
