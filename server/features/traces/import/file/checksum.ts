import type { Source } from './source.js'

/**
 * Names a file by its bytes, whatever it is called and however it is read. Two multiplicative
 * hashes and the size, since a page that is served without TLS has no Web Crypto.
 */
export async function checksumOfFile(source: Source, signal?: AbortSignal): Promise<string> {
  const reader = source.stream().getReader()
  let [one, other] = [0x811c9dc5, 0x9e3779b9]
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    signal?.throwIfAborted()
    for (const byte of piece.value) {
      one = Math.imul(one ^ byte, 0x1000193)
      other = Math.imul(other ^ byte, 0x5bd1e995)
      other ^= other >>> 15
    }
  }
  return [source.size, one >>> 0, other >>> 0].map((part) => part.toString(16)).join('-')
}
