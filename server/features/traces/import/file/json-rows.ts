import { Tokenizer, TokenType } from '@streamparser/json'
import { isLosslessNumber, parse, stringify } from 'lossless-json'
import { LONGEST_ROW, splitLines, TOO_LONG, type FileRow } from './source.js'

const WRAPPER =
  /^"(?:data|rows|items|results?|records|list|logs|entries|examples|conversations|chats|sessions|traces|observations|scores|runs|feedback_data)"$/i

function rowFromJson(line: number, json: string): FileRow {
  try {
    const value = parse(json, null, { onDuplicateKey: ({ newValue }) => newValue })
    if (Array.isArray(value)) return { line, cells: new Map([['messages', json]]) }
    if (typeof value !== 'object' || value === null || isLosslessNumber(value)) {
      return { line, reason: 'is not a JSON object' }
    }
    const cells = Object.entries(value).map(([key, inner]) => [key, cellText(inner)] as const)
    return { line, cells: new Map(cells) }
  } catch (error) {
    if (error instanceof SyntaxError) return { line, reason: `is not JSON: ${error.message}` }
    if (error instanceof RangeError) return { line, reason: 'is nested too deeply' }
    throw error
  }
}

function cellText(value: unknown): string {
  if (value === null) return ''
  return typeof value === 'string' ? value : (stringify(value) ?? '')
}

export async function* jsonLinesRows(text: AsyncIterable<string>): AsyncGenerator<FileRow> {
  let line = 1
  let json = ''
  function* finishLine() {
    if (json.length > LONGEST_ROW) yield { line, reason: TOO_LONG }
    else if (json.trim()) yield rowFromJson(line, json.trim())
    line += 1
    json = ''
  }
  for await (const piece of text) {
    for (const part of splitLines(piece)) {
      if (json.length <= LONGEST_ROW) json += part
      if (part.endsWith('\n')) yield* finishLine()
    }
  }
  yield* finishLine()
}

/** Keeps each number as it was written. */
class ExactTokenizer extends Tokenizer {
  lastNumber = ''

  protected override parseNumber(written: string): number {
    this.lastNumber = written
    return Number(written)
  }
}

/** Rows are the members of a top-level or wrapped array, or else the top-level objects. */
export async function* jsonRows(text: AsyncIterable<string>): AsyncGenerator<FileRow> {
  const rows: FileRow[] = []
  const tokenizer = new ExactTokenizer()
  let line = 1
  let depth = 0
  /** The depth inside the array of rows: 0 before it, and -1 in the wrapper after it. */
  let rowDepth = 0
  let row = { line, json: '' }
  let key = ''

  tokenizer.onToken = ({ token, value }) => {
    const isString = token === TokenType.STRING
    let written = isString ? JSON.stringify(value) : `${value as string | boolean | null}`
    if (token === TokenType.NUMBER) written = tokenizer.lastNumber
    if (isString) key = written
    const before = depth
    if (written === '{' || written === '[') depth += 1
    if (written === '}' || written === ']') depth -= 1

    if (written === '[' && rowDepth <= 0 && (before === 0 || (before === 1 && WRAPPER.test(key)))) {
      rowDepth = depth
      row.json = ''
    } else if (depth < rowDepth || rowDepth === -1) {
      rowDepth = depth === 0 ? 0 : -1
    } else if (before > rowDepth || written !== ',') {
      if (before === rowDepth) row = { line, json: '' }
      if (row.json.length <= LONGEST_ROW) row.json += written
      if (depth > rowDepth) return
      const isTooLong = row.json.length > LONGEST_ROW
      rows.push(isTooLong ? { line: row.line, reason: TOO_LONG } : rowFromJson(row.line, row.json))
    }
  }

  for await (const piece of text) {
    for (const part of splitLines(piece)) {
      try {
        tokenizer.write(part)
      } catch {
        yield* rows
        yield { line, reason: 'is not JSON, so reading stopped here' }
        return
      }
      if (part.endsWith('\n')) line += 1
    }
    yield* rows.splice(0)
  }
  if (depth !== 0) yield { line, reason: 'the file ends before its JSON is complete' }
}
