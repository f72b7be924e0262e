const TOKEN = /\\.|["\n]|NaN|-?Infinity/g
const UNFINISHED = /[\\A-Za-z-]/

/** Python writes an empty cell as a bare NaN, which JSON does not allow. It becomes null. */
export async function* withoutNaN(text: AsyncIterable<string>): AsyncGenerator<string> {
  let isQuoted = false
  let held = ''
  function replace(token: string): string {
    if (token === '"') isQuoted = !isQuoted
    else if (token === '\n') isQuoted = false
    else if (!isQuoted && !token.startsWith('\\')) return 'null'
    return token
  }
  for await (const piece of text) {
    // A word or an escape may go on in the next piece.
    let end = piece.length
    while (UNFINISHED.test(piece.charAt(end - 1))) end -= 1
    if (end > 0) {
      yield (held + piece.slice(0, end)).replace(TOKEN, replace)
      held = ''
    }
    held += piece.slice(end)
  }
  yield held.replace(TOKEN, replace)
}
