/** The only types that are kept and served. None of them can hold a script. */
const SIGNATURES: [type: string, opening: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/avif', /^.{4}ftypavi[fs]/s],
  ['image/bmp', /^BM.{12}[(l|]/s],
  ['audio/wav', /^RIFF.{4}WAVE/s],
  ['audio/mpeg', /^(?:ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/],
  ['audio/aac', /^\xff[\xf1\xf9]/],
  ['audio/ogg', /^OggS/],
  ['audio/flac', /^fLaC/],
  ['audio/mp4', /^.{4}ftyp(?:M4A|mp4|iso)/s],
  ['audio/webm', /^.E\xdf\xa3/s],
]

/** The bytes decide, whatever type the sender stated. */
export function mediaTypeOf(bytes: Buffer): string | undefined {
  const opening = bytes.toString('latin1', 0, 16)
  return SIGNATURES.find(([, signature]) => signature.test(opening))?.[0]
}

export const RAW_SOUND = /^audio\/(?:l16|pcm)/i
const USUAL_RATE = 24_000

/** Voice models send bare 16-bit mono samples, which a browser plays only under a WAV header. */
export function asWav(samples: Buffer, statedType: string): Buffer {
  const rate = Number(/rate=(\d{4,6})/.exec(statedType)?.[1] ?? USUAL_RATE)
  const header = Buffer.from('RIFF....WAVEfmt ....................data....')
  header.writeUInt32LE(36 + samples.length, 4)
  header.writeUInt32LE(16, 16) // The length of the format
  header.writeUInt16LE(1, 20) // Uncompressed
  header.writeUInt16LE(1, 22) // Channels
  header.writeUInt32LE(rate, 24)
  header.writeUInt32LE(rate * 2, 28) // Bytes a second
  header.writeUInt16LE(2, 32) // Bytes a sample
  header.writeUInt16LE(16, 34) // Bits a sample
  header.writeUInt32LE(samples.length, 40)
  return Buffer.concat([header, samples])
}
