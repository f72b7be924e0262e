import { REFERENCE } from '../../../contract/attachments.js'
import { type Fields, isFields, listOf, nameOf } from './values.js'

const MEDIA_TYPE =
  /image|audio|video|^(?:input_)?file(?:-data)?$|^(?:blob|uri|media|binary|document)$/
/** Gemini and Bedrock name a block by its only key. */
const MEDIA_KEY = /^(?:inline_?data|file_?data|image(?:_url)?|audio|video|document)$/i
const CONTENT_KEY =
  /^(?:data|bytes|base64|b64_json|content|image|audio|result|file_data|(?:image_|file_?)?ur[li])$/i
const TYPE_KEY = /^(?:mime|media|content)_?type$/i
const BASE64 = /^[\w+/-]{8}[\w+/=\r\n-]*$/
const DEEPEST = 3

function stringsIn(fields: Fields, depth = 0): [key: string, value: string][] {
  return Object.entries(fields).flatMap(([key, value]): [string, string][] => {
    if (typeof value === 'string') return [[key, value]]
    return isFields(value) && depth < DEEPEST ? stringsIn(value, depth + 1) : []
  })
}

/**
 * Any provider's image, audio or file block as text: the reference that stands for its bytes, a
 * data address that becomes one when it is stored, or the remote address, which is never fetched.
 */
export function mediaText(block: Fields): string | undefined {
  const name =
    nameOf(block.type) ?? Object.keys(block).find((key) => MEDIA_KEY.test(key) && block[key])
  if (!name || !(MEDIA_TYPE.test(name) || MEDIA_KEY.test(name))) return undefined
  const strings = stringsIn(block)
  const valueOf = (wanted: RegExp) => strings.find(([key]) => wanted.test(key))?.[1]
  const statedType = valueOf(TYPE_KEY)?.replaceAll(' ', '')
  const kind = /image|audio/.exec(statedType ?? valueOf(/^modality$/) ?? name)?.[0] ?? 'file'
  const format = valueOf(/^format$/) ?? 'unknown'
  const type = statedType ?? `${kind === 'file' ? 'application' : kind}/${format}`
  const transcript = valueOf(/^transcript$/)

  for (const [key, value] of strings) {
    if (!CONTENT_KEY.test(key)) continue
    const text = contentText(value, kind, type)
    if (text) return transcript ? `${text}\n${transcript}` : text
  }
  return transcript
}

/** As blocks: OpenAI's spoken answer, and the images of Ollama and OpenRouter, lie beside the content. */
export function mediaBeside({ audio, images }: Fields): Fields[] {
  const pictures = listOf(images).map((image) =>
    isFields(image) ? image : { type: 'image', image },
  )
  return isFields(audio) ? [...pictures, { ...audio, type: 'audio' }] : pictures
}

function contentText(value: string, kind: string, type: string): string | undefined {
  if (value.startsWith('data:') || (value.startsWith('[') && REFERENCE.test(value))) return value
  if (/^\w{2,8}:\/\//.test(value)) return `[${kind}: ${value}]`
  if (!BASE64.test(value) || type.startsWith('text/')) return undefined
  return `data:${type};base64,${value.replace(/[\r\n]/g, '')}`
}
