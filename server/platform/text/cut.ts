/** The start of a text, still storable if the cut falls inside a surrogate pair. */
export function cut(text: string, length: number): string {
  return text.slice(0, length).toWellFormed()
}
