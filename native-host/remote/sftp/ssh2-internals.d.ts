declare module 'ssh2/lib/protocol/constants.js' {
  const lists: Record<`${'DEFAULT' | 'SUPPORTED'}_${'KEX' | 'CIPHER' | 'MAC' | 'SERVER_HOST_KEY'}`, string[]>;
  export default lists;
}
