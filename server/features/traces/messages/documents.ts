import type { Reading } from '../otlp/normalize/reading.js'
import { decoded, fieldsOf, nameOf, numberOf, textOf, withoutUnknowns } from './values.js'
import { withoutLangChainWrapper } from './parts.js'

const MOST_DOCUMENTS = 1000

export function readDocuments(value: unknown): Reading['documents'] {
  const given = decoded(value)
  const { documents, results, matches, nodes } = fieldsOf(given)
  const list = documents ?? results ?? matches ?? nodes ?? given
  if (!Array.isArray(list)) return undefined
  return list.slice(0, MOST_DOCUMENTS).map(readDocument)
}

function readDocument(item: unknown) {
  if (typeof item === 'string') return { content: textOf(item) }
  const outer = fieldsOf(item)
  const fields = withoutLangChainWrapper(fieldsOf(outer.node ?? outer))
  const metadata = fieldsOf(decoded(fields.metadata))
  const { content, pageContent, page_content, text, document } = fields
  return withoutUnknowns({
    id: nameOf(fields.id ?? fields.id_ ?? metadata.id ?? metadata.source),
    score: numberOf(outer.score ?? metadata.score),
    content: textOf(content ?? pageContent ?? page_content ?? text ?? document ?? metadata.text),
  })
}
