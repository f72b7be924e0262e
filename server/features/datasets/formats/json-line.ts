import { randomUUID } from 'node:crypto'

// JSON allows these unescaped, but some readers, such as Python's splitlines, end a line at them.
const OTHER_LINE_ENDS = /[\u0085\u2028\u2029]/g
const BEYOND_ASCII = /[\u0080-\uffff]/g

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

/** Valid JSON that goes into a line as it is, since parsing would round its numbers. */
export class RawJson {
  constructor(readonly text: string) {}

  /** Outside a file it is an ordinary value. */
  toJSON(): unknown {
    return JSON.parse(this.text)
  }
}

/** JSON with each `RawJson` as it is. */
export function exactJson(value: unknown): string {
  const mark = randomUUID()
  const raw: string[] = []
  const json = JSON.stringify(value, function (this: Record<string, unknown>, key, part: unknown) {
    const given = this[key]
    if (!(given instanceof RawJson)) return part
    raw.push(given.text.replaceAll(/[\r\n]/g, ''))
    return mark
  })
  let next = 0
  return json.replaceAll(`"${mark}"`, () => raw[next++] ?? '')
}

export function jsonLine(value: object): string {
  return `${exactJson(value).replaceAll(OTHER_LINE_ENDS, escaped)}\n`
}

/** For Python loaders, which may open a file in the platform's own encoding. */
export function asciiJsonLine(value: object): string {
  return `${exactJson(value).replaceAll(BEYOND_ASCII, escaped)}\n`
}
