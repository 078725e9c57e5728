// All of undici takes three times as long to load as this part.
declare module 'undici/lib/dispatcher/client.js' {
  export { Client as default } from 'undici';
}
