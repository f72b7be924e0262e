import type { SpanNode } from './span-tree.js'

const SAMPLE_LENGTH = 80
const MOST_DOCUMENTS = 50

/** Letters and digits alone, which survive a template's escapes and a page's rendering. */
export function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')
}

export function quotes(text: string | undefined, passage: string | undefined): boolean {
  if (!text || !passage) return false
  if (text.includes(passage)) return true
  const wanted = letters(passage)
  return wanted !== '' && letters(text).includes(wanted)
}

export function retrievedTexts(nodes: SpanNode[]): string[] {
  const documents = nodes.flatMap(({ reading }) => reading.documents ?? [])
  return documents.flatMap(({ content }) => content?.trim() || []).slice(0, MOST_DOCUMENTS)
}

/** A message that holds what was retrieved is a filled template, not a user's words. */
export function holdsDocuments(message: string | undefined, documents: string[]): boolean {
  if (!message || documents.length === 0) return false
  const held = letters(message)
  return documents.some((document) => {
    const sample = letters(document.slice(0, SAMPLE_LENGTH))
    // A search of past questions can return the question itself.
    return sample !== '' && held.includes(sample) && held !== letters(document)
  })
}
