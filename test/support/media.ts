import { crc32, deflateSync } from 'node:zlib'
import { storeTraces, trace } from './builders.js'

function chunk(name, data) {
  const body = Buffer.concat([Buffer.from(name), data])
  const [length, check] = [Buffer.alloc(4), Buffer.alloc(4)]
  length.writeUInt32BE(data.length)
  check.writeUInt32BE(crc32(body))
  return Buffer.concat([length, body, check])
}

/** A grey square, in base64. Each shade is another file. */
export function png(shade, side = 120) {
  const header = Buffer.from([0, 0, 0, side, 0, 0, 0, side, 8, 0, 0, 0, 0])
  const rows = Array.from({ length: side }, () => Buffer.alloc(side + 1, shade).fill(0, 0, 1))
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]).toString('base64')
}

/** One second of bare samples, in base64. */
export const SAMPLES = Buffer.alloc(48_000, 1).toString('base64')

export const dataUri = (base64, type = 'image/png') => `data:${type};base64,${base64}`
export const idIn = (text) => /\[(?:image|audio):([a-p]{24})\]/.exec(text)?.[1]

export async function storeImage(app) {
  const [{ id }] = await storeTraces(app, trace({ input: dataUri(png(0)) }))
  return idIn((await app.api('GET', `/api/v1/traces/${id}`)).body.question)
}
