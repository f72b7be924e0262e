import { pipeline } from 'node:stream/promises'
import type { Response } from 'express'
import type { Format } from './format.js'

const UNSAFE_IN_FILE_NAMES = /[^\p{L}\p{M}\p{N}_-]+/gu

export function fileNameOf(name: string, format: Pick<Format, 'extension' | 'fileName'>): string {
  if (format.fileName) return format.fileName
  const stem = name.replaceAll(UNSAFE_IN_FILE_NAMES, '-').replaceAll(/^-+|-+$/g, '')
  return `${stem || 'dataset'}.${format.extension}`
}

export async function sendDownload(
  response: Response,
  name: string,
  format: Pick<Format, 'extension' | 'fileName' | 'contentType'>,
  text: AsyncIterable<string>,
): Promise<void> {
  response.attachment(fileNameOf(name, format)).type(format.contentType)
  await pipeline(text, response).catch((error: NodeJS.ErrnoException) => {
    // A cancelled download is not the server's fault.
    if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error
  })
}
