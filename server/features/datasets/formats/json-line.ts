// JSON allows these unescaped, but some readers, such as Python's splitlines, end a line at them.
const OTHER_LINE_ENDS = /[\u0085\u2028\u2029]/g
const BEYOND_ASCII = /[\u0080-\uffff]/g

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

export function jsonLine(value: object): string {
  return `${JSON.stringify(value).replaceAll(OTHER_LINE_ENDS, escaped)}\n`
}

/** For Python loaders, which may open a file in the platform's own encoding. */
export function asciiJsonLine(value: object): string {
  return `${JSON.stringify(value).replaceAll(BEYOND_ASCII, escaped)}\n`
}
