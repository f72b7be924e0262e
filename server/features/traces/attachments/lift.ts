import { hash } from 'node:crypto'
import {
  LARGEST_ATTACHMENT_MIB,
  type AttachmentKind,
  type WhyMissing,
} from '../../../contract/attachments.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { findEncoded, type Encoded } from './find-encoded.js'
import { asWav, mediaTypeOf, RAW_SOUND } from './media-types.js'

export interface Attachment {
  type: string
  bytes: Buffer
  /** The ids of the traces that hold it. */
  traceIds: Set<string>
}

/** What was lifted out of one request, by id. */
export type Attachments = Map<string, Attachment>

/** Where the files of one trace go. Without one, none is kept. */
export interface Keeper {
  attachments: Attachments
  traceId: string
}

function kindOf(type = ''): AttachmentKind {
  if (type.startsWith('image/')) return 'image'
  return type.startsWith('audio/') ? 'audio' : 'file'
}

function idOf(bytes: Buffer): string {
  const digits = hash('sha256', bytes).slice(0, 24)
  return digits.replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 16)))
}

function referenceTo({ base64, statedType = '' }: Encoded, keeper: Keeper | undefined): string {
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
  if (!keeper) return missing('not-kept')

  const sent = Buffer.from(base64, 'base64')
  const bytes = isRawSound ? asWav(sent, statedType) : sent
  const id = idOf(bytes)
  const attachment = keeper.attachments.get(id) ?? { type, bytes, traceIds: new Set<string>() }
  attachment.traceIds.add(keeper.traceId)
  keeper.attachments.set(id, attachment)
  return `[${kind}:${id}]`
}

/** The text with a short reference in place of each file. It comes before masking. */
export function liftFiles(text: string, keeper?: Keeper): string {
  let lifted = ''
  let copied = 0
  for (const file of findEncoded(text)) {
    lifted += text.slice(copied, file.start) + referenceTo(file, keeper)
    copied = file.end
  }
  return lifted + text.slice(copied)
}
