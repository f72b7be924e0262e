import type { Step } from '../../../contract/traces.js'
import { decoded, fieldsOf, isFields, nameOf, numberOf, textOf, withoutUnknowns } from './values.js'
import { withoutLangChainWrapper } from './parts.js'

export const MOST_DOCUMENTS = 1000
const WEB_ADDRESS = /^https?:\/\//i

export function readDocuments(value: unknown): Step['documents'] {
  const given = decoded(value)
  const { documents, results, matches, nodes } = fieldsOf(given)
  const list = documents ?? results ?? matches ?? nodes ?? given
  if (!Array.isArray(list)) return undefined
  return list.slice(0, MOST_DOCUMENTS).map(readDocument)
}

function readDocument(item: unknown) {
  if (!isFields(item)) return { content: textOf(item) }
  const fields = withoutLangChainWrapper(fieldsOf(item.node ?? item))
  const metadata = fieldsOf(decoded(fields.metadata))
  const { content, pageContent, page_content, text, document, snippet, body } = fields
  const { title, name, file_name, url, link, uri, href, source } = {
    ...metadata,
    ...withoutUnknowns(fields),
  }
  const address = typeof source === 'string' && WEB_ADDRESS.test(source) ? source : undefined
  return withoutUnknowns({
    id: nameOf(fields.id ?? fields.id_ ?? metadata.id ?? metadata.source),
    score: numberOf(item.score ?? metadata.score),
    title: textOf(title ?? name ?? file_name) || undefined,
    url: textOf(url ?? link ?? uri ?? href ?? address) || undefined,
    content: textOf(
      content ??
        pageContent ??
        page_content ??
        text ??
        document ??
        snippet ??
        body ??
        metadata.text,
    ),
  })
}
