import { hash } from 'node:crypto'
import {
  LARGEST_ATTACHMENT_MIB,
  type AttachmentKind,
  type WhyMissing,
} from '../../../contract/attachments.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { findEncoded, mayHoldFile, type Encoded } from './find-encoded.js'
import { asWav, mediaTypeOf, RAW_SOUND } from './media-types.js'

/** The files of one trace, by id. */
export type Attachments = Map<string, { type: string; bytes: Uint8Array }>

function kindOf(type = ''): AttachmentKind {
  if (type.startsWith('image/')) return 'image'
  return type.startsWith('audio/') ? 'audio' : 'file'
}

function idOf(bytes: Buffer): string {
  const digits = hash('sha256', bytes).slice(0, 24)
  return digits.replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 16)))
}

function referenceTo({ base64, statedType = '' }: Encoded, kept: Attachments | undefined): string {
  const ownType = mediaTypeOf(Buffer.from(base64.slice(0, 24), 'base64'))
  const isRawSound = RAW_SOUND.test(statedType) && ownType !== 'audio/wav'
  const type = isRawSound ? 'audio/wav' : ownType
  // A video has the same container as a recording.
  const isVideo = statedType.startsWith('video/')
  const kind = isVideo ? 'file' : kindOf(type ?? statedType)
  const missing = (why: WhyMissing) => `[${kind}:${why}]`
  if (Buffer.byteLength(base64, 'base64') > LARGEST_ATTACHMENT_MIB * MEBIBYTE) {
    return missing('too-large')
  }
  if (!type || isVideo) return missing('unsupported')
  if (!kept) return missing('not-kept')

  const sent = Buffer.from(base64, 'base64')
  const bytes = isRawSound ? asWav(sent, statedType) : sent
  const id = idOf(bytes)
  kept.set(id, { type, bytes })
  return `[${kind}:${id}]`
}

/** The text with a short reference in place of each file, which goes into `kept` if given. */
export function liftFiles(text: string, kept?: Attachments): string {
  if (!mayHoldFile(text)) return text
  let lifted = ''
  let copied = 0
  for (const file of findEncoded(text)) {
    lifted += text.slice(copied, file.start) + referenceTo(file, kept)
    copied = file.end
  }
  return lifted + text.slice(copied)
}
