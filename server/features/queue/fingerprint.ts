import { crc32 } from 'node:zlib'
import { contentTerms } from '../signals/index.js'

const HASHES = 32
const BANDS = 6
const BAND_WIDTH = 3
const READ_LENGTH = 600
/** An answer with fewer terms, such as "Yes, it does", is alike only under a like question. */
const TELLING_TERMS = 6
const LEAST_AGREEMENT = 0.55
const PRINTABLE = 48

/** MinHash. Alike texts probably share a band, and their signatures then confirm it. */
export interface Fingerprint {
  bands: number[]
  signature: string
}

export function fingerprintOf(question: string, answer: string, salt: string): Fingerprint | null {
  const answerTerms = termsOf(answer)
  const terms =
    answerTerms.length < TELLING_TERMS ? [...answerTerms, ...termsOf(question)] : answerTerms
  if (terms.length === 0) return null

  const least = new Uint32Array(HASHES).fill(0xffffffff)
  for (const term of terms) {
    const hash = crc32(term)
    for (let index = 0; index < HASHES; index++)
      least[index] = Math.min(least[index] ?? 0, scramble(hash, index))
  }
  const bands = Array.from({ length: BANDS }, (_, band) => {
    const part = `${band}:${least.subarray(band * BAND_WIDTH, (band + 1) * BAND_WIDTH).join()}`
    return crc32(part, crc32(salt)) | 0
  })
  return { bands, signature: String.fromCharCode(...least.map((hash) => PRINTABLE + (hash % 64))) }
}

export function areAlike(first: string, second: string): boolean {
  let agreeing = 0
  for (let index = 0; index < HASHES; index++) if (first[index] === second[index]) agreeing += 1
  return agreeing / HASHES >= LEAST_AGREEMENT
}

// Order numbers, dates and prices are what differs between copies of one failure.
function termsOf(text: string): string[] {
  return [...contentTerms(text.slice(0, READ_LENGTH))].filter((term) => !/\d/.test(term))
}

function scramble(hash: number, seed: number): number {
  const mixed = Math.imul(hash ^ Math.imul(seed + 1, 0x9e3779b9), 0x85ebca6b)
  const again = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35)
  return (again ^ (again >>> 16)) >>> 0
}
