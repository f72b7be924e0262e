import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js'
import type { ImportFault } from '../../../../contract/import.js'
import type { Column } from './columns.js'

export const LONGEST_ROW = 8_000_000
export const TOO_LONG = 'is longer than 8 million characters'

/** A file that can be read more than once. A browser's `File` is one. */
export interface Source {
  name: string
  size: number
  stream(): ReadableStream<Uint8Array>
}

/** Something to know of a row that is imported all the same. */
export interface Warning {
  line: number
  sheet?: string
  warning: string
}

/** A row's cells by header, or why it has none. */
export type FileRow =
  { line: number; cells: Map<string, string>; sheet?: string; nth?: number } | ImportFault | Warning

/** The file as a whole cannot be read. */
export class FileError extends Error {
  constructor(
    readonly code: 'encoding' | 'columns' | 'empty' | 'workbook' | 'broken',
    message: string,
    readonly line?: number,
    /** The file's columns, where the user can mend it by saying what they mean. */
    readonly columns?: Column[],
  ) {
    super(line ? `Line ${line}: ${message}` : message)
  }
}

/** Cuts text after each line end, keeping it. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? []
}

export function countLineEnds(text: string): number {
  return text.split('\n').length - 1
}

/** The file's text in pieces, with every line end as LF. */
export async function* readText(
  source: Source,
  encoding: string,
  onBytes: (count: number) => void,
): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  const reader = source.stream().getReader()
  let line = 1
  let heldReturn = ''
  try {
    for (let done = false; !done;) {
      const piece = await reader.read()
      done = piece.done
      const bytesRead = piece.value ?? new Uint8Array()
      decoder ??= new TextDecoder(getBOMEncoding(bytesRead) ?? encoding, { fatal: true })
      let text = heldReturn
      try {
        // Line by line, so that a failure can name its line.
        for (const bytes of byteLines(bytesRead)) text += decoder.decode(bytes, { stream: !done })
      } catch {
        const reason = `the text is not ${decoder.encoding}. Choose the file's encoding`
        throw new FileError('encoding', reason, line + countLineEnds(text))
      }
      heldReturn = !done && text.endsWith('\r') ? '\r' : ''
      text = text.slice(0, text.length - heldReturn.length).replace(/\r\n?/g, '\n')
      line += countLineEnds(text)
      onBytes(bytesRead.length)
      yield text
    }
  } finally {
    await reader.cancel()
  }
}

function* byteLines(bytes: Uint8Array): Generator<Uint8Array> {
  let start = 0
  do {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length
    yield bytes.subarray(start, end)
    start = end
  } while (start < bytes.length)
}
