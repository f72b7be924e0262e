const TOKEN = /'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|True|False|None/gs
const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' }
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U[\da-f]{8}|.)/gs
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

function unescaped(_whole: string, code: string): string {
  if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16))
  return ESCAPED[code] ?? code
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** pandas saves a cell that holds a list as Python prints it. Other text stays as it is. */
export function pythonAsJson(cell: string): string {
  if (!/^\[\s*\{?\s*['"].*\]$/s.test(cell) || isJson(cell)) return cell
  const json = cell.replace(TOKEN, (word, single?: string, double?: string) => {
    return WORDS[word] ?? JSON.stringify((single ?? double)?.replace(ESCAPE, unescaped))
  })
  // NumPy parts its items by white space alone.
  return json.replace(TOKEN, (token, _single, _double, at: number) =>
    /^\s+"/.test(json.slice(at + token.length, at + token.length + 20)) ? `${token},` : token,
  )
}
