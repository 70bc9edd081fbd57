import { isUtf8, transcode } from 'node:buffer';

/** Below this, the second copy takes longer than it saves. */
const MIN_TRANSCODED_BYTES = 1024;
/** Above this, it takes too much memory. */
const MAX_TRANSCODED_BYTES = 1024 * 1024;
/** Not in a Node that was built without ICU. */
const CAN_TRANSCODE = typeof transcode === 'function';

/** The same as `toString`, which is several times slower once the bytes hold a single tick mark. */
export function decodeUtf8(bytes: Buffer): string {
  const pays = bytes.length >= MIN_TRANSCODED_BYTES && bytes.length <= MAX_TRANSCODED_BYTES;
  return pays && CAN_TRANSCODE && isUtf8(bytes)
    ? transcode(bytes, 'utf8', 'utf16le').toString('utf16le')
    : bytes.toString();
}
